//! Stepping in time with the wall clock.

use std::time::{Duration, Instant};

use super::{Subject, SubjectError};

/// A frame gives no longer than this to steps, so that a slow subject slows down and the window does not.
const MOST_A_FRAME: Duration = Duration::from_millis(40);

pub struct Clock {
    pub is_paused: bool,
    /// Simulated seconds in a real one, if the steps can keep up.
    pub speed: f64,
    pub steps: u64,
    /// A running mean, in seconds.
    pub step_time: Option<f64>,
    /// Simulated time that is still to be stepped.
    owed: f64,
    last: Instant,
}

impl Clock {
    pub fn new() -> Self {
        Self {
            is_paused: false,
            speed: 1.0,
            steps: 0,
            step_time: None,
            owed: 0.0,
            last: Instant::now(),
        }
    }

    pub fn catch_up(&mut self, subject: &mut dyn Subject) -> Result<(), SubjectError> {
        let (now, timestep) = (Instant::now(), subject.timestep());
        let passed = (now - std::mem::replace(&mut self.last, now)).as_secs_f64().min(0.25);
        self.owed = if self.is_paused { 0.0 } else { self.owed + passed * self.speed };
        while self.owed >= timestep && now.elapsed() < MOST_A_FRAME {
            self.step(subject)?;
            self.owed -= timestep;
        }
        self.owed = self.owed.min(timestep);
        Ok(())
    }

    pub fn step(&mut self, subject: &mut dyn Subject) -> Result<(), SubjectError> {
        let start = Instant::now();
        subject.step()?;
        let spent = start.elapsed().as_secs_f64();
        self.step_time = Some(self.step_time.map_or(spent, |mean| mean + 0.05 * (spent - mean)));
        self.steps += 1;
        Ok(())
    }
}
