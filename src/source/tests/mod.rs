//! Scenario files as a designer meets them.

mod reading;
