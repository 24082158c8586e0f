//! All that is kept of one thing, for as long as it looks the same.

use std::ops::Range;

use phalanx::animation::BonePose;

use super::flipbook::Flipbook;
use super::subject::{Glimpse, Subject};
use super::track::{Motion, Track};

/// In a file, for a key that hides a thing and one that shows it again.
const GAP_BYTES: usize = 32;

pub struct Take {
    /// As it was first seen.
    pub subject: Subject<'static>,
    /// The runs of frames that it is in. They are in order, and do not touch.
    pub shown: Vec<Range<usize>>,
    /// One for each of a [`Glimpse`]'s poses.
    pub motions: Vec<Motion>,
    /// One for each of its lists of weights.
    pub weights: Vec<Track>,
    pub flipbook: Option<Flipbook>,
}

impl Take {
    pub fn new(frame: usize, Glimpse { subject, poses, weights, page }: Glimpse) -> Self {
        Self {
            subject: subject.into_owned(),
            shown: Vec::from_iter(Some(frame..frame + 1)),
            motions: poses.iter().map(Motion::new).collect(),
            weights: weights.iter().map(|weights| Track::new(weights)).collect(),
            flipbook: page.map(|page| Flipbook::new(frame, page)),
        }
    }

    /// A flipbook cannot go on after a gap, since it would be seen to blend across it.
    pub fn can_add(&self, frame: usize, glimpse: &Glimpse) -> bool {
        (self.flipbook.is_none() || self.leads_up_to(frame))
            && Subject::looks_like(&self.subject, &glimpse.subject)
    }

    /// About how many bytes [`add`](Self::add) would add to the file.
    pub fn growth(&self, frame: usize, glimpse: &Glimpse) -> i64 {
        let motions = self.motions.iter().zip(&glimpse.poses);
        let weights = self.weights.iter().zip(&glimpse.weights);
        let keys = (motions.map(|(motion, pose)| motion.growth(frame, pose)))
            .chain(weights.map(|(track, weights)| track.growth(frame, weights)));
        let gap = if self.leads_up_to(frame) { 0 } else { GAP_BYTES };
        let pages = self.flipbook.as_ref().zip(glimpse.page.as_ref());
        (keys.sum::<usize>() + gap) as i64 + pages.map_or(0, |(book, page)| book.growth(page))
    }

    pub fn add(&mut self, frame: usize, Glimpse { poses, weights, page, .. }: Glimpse) {
        match self.shown.last_mut() {
            Some(run) if run.end == frame => run.end += 1,
            _ => self.shown.push(frame..frame + 1),
        }
        self.motions.iter_mut().zip(&poses).for_each(|(motion, pose)| motion.add(frame, pose));
        self.weights.iter_mut().zip(&weights).for_each(|(track, own)| track.add(frame, own));
        if let (Some(flipbook), Some(page)) = (&mut self.flipbook, page) {
            flipbook.add(page);
        }
    }

    pub fn is_shown_in(&self, frame: usize) -> bool {
        let next = self.shown.partition_point(|run| run.end <= frame);
        self.shown.get(next).is_some_and(|run| run.contains(&frame))
    }

    /// Where it was first seen.
    pub fn first_pose(&self) -> BonePose {
        self.motions[0].first()
    }

    fn leads_up_to(&self, frame: usize) -> bool {
        self.shown.last().is_some_and(|run| run.end == frame)
    }
}
