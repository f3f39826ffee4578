//! Finding an agent's neighbours in a population that has been sorted by cell.

use crate::host::Grid;
use crate::{Public, Space};
use glam::Vec3;
use std::ops::Range;

/// The width of a vector kernel. A crowd's columns run on for this many entries past its last agent,
/// so a kernel can always load a whole vector and mask what it does not want.
pub const LANES: usize = 8;

type FewIndices = smallvec::SmallVec<[usize; 32]>;

/// A population as it was at the end of the last tick, sorted so that neighbours lie together.
#[derive(Clone, Copy, Debug)]
pub struct Crowd<'a> {
    pub(crate) space: Space,
    pub(crate) grid: Grid,
    pub(crate) starts: &'a [u32],
    pub(crate) ids: &'a [u32],
    pub(crate) columns: &'a [f32],
    pub(crate) publics: &'a [u32],
}

/// A member of a crowd, as seen from some point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its id.
    pub id: u32,
    /// The shortest way to it.
    pub offset: Vec3,
    /// Its place in the crowd's columns.
    pub index: usize,
}

/// What lets a model [find](Crowd::find) a crowd's members by id. [`Setup::directory`](crate::Setup::directory)
/// makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Directory(pub(crate) Public);

/// The same for finding them [by a signal](Crowd::having).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignalDirectory {
    pub(crate) order: Directory,
    pub(crate) values: Public,
}

impl<'a> Crowd<'a> {
    /// How many agents there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len().saturating_sub(LANES)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Everyone's id, then [`LANES`] of padding.
    #[inline]
    pub fn ids(&self) -> &'a [u32] {
        self.ids
    }

    /// Everyone's coordinate along one of the world's axes, then [`LANES`] of padding.
    #[inline]
    pub fn positions(&self, axis: usize) -> &'a [f32] {
        self.column(axis)
    }

    /// Everyone's velocity along one of the world's axes, then [`LANES`] of padding.
    #[inline]
    pub fn velocities(&self, axis: usize) -> &'a [f32] {
        self.column(self.space.dimensions() + axis)
    }

    /// Everyone's value of a signal, then [`LANES`] of padding. Index it with [`Neighbour::index`].
    #[inline]
    pub fn values(&self, public: Public) -> &'a [f32] {
        self.column(self.publics.get(public.0).map_or(0, |column| *column as usize))
    }

    /// A neighbour's velocity.
    #[inline]
    pub fn velocity(&self, neighbour: &Neighbour) -> Vec3 {
        self.vector(self.space.dimensions(), neighbour.index)
    }

    /// Visits runs of indices that between them hold everyone within `radius` of `point`, each once.
    /// They hold others too, so the visitor must check distances.
    #[inline(always)]
    pub fn spans(&self, point: Vec3, radius: f32, mut visit: impl FnMut(Range<usize>)) {
        if self.is_empty() {
            return;
        }
        self.grid.runs(
            &self.space,
            point,
            Vec3::splat(radius),
            #[inline(always)]
            |cells| visit(self.starts[cells.start] as usize..self.starts[cells.end] as usize),
        );
    }

    /// The indices of those within `reach` of `point` along each axis, in order of id, if there are no more
    /// than `most`.
    pub(crate) fn few_within(&self, point: Vec3, reach: Vec3, most: usize) -> Option<FewIndices> {
        let mut few = FewIndices::new();
        let mut looked_at = 0;
        if !self.is_empty() {
            self.grid.runs(&self.space, point, reach, |cells| {
                let span = self.starts[cells.start] as usize..self.starts[cells.end] as usize;
                looked_at += span.len();
                let near = |index: &usize| {
                    self.space.offset(point, self.vector(0, *index)).abs().cmple(reach).all()
                };
                if looked_at <= 8 * most {
                    few.extend(span.filter(near));
                }
            });
        }
        few.sort_unstable_by_key(|index| self.ids[*index]);
        (looked_at <= 8 * most && few.len() <= most).then_some(few)
    }

    /// Visits everyone within `radius` of `point`, including an agent that stands on it.
    #[inline]
    pub fn within(&self, point: Vec3, radius: f32, mut visit: impl FnMut(Neighbour)) {
        let mut search = |span: Range<usize>| {
            for index in span {
                let offset = self.space.offset(point, self.vector(0, index));
                if offset.length_squared() <= radius * radius {
                    visit(Neighbour { id: self.ids[index], offset, index });
                }
            }
        };
        // Looking at each of a few, such as predators, is quicker than finding their cells.
        if self.len() <= LANES { search(0..self.len()) } else { self.spans(point, radius, search) }
    }

    /// The nearest within `radius` of `point` that `accept` allows. The lowest id wins a tie.
    #[inline]
    pub fn nearest(
        &self,
        point: Vec3,
        radius: f32,
        accept: impl Fn(&Neighbour) -> bool,
    ) -> Option<Neighbour> {
        if self.is_empty() {
            return None;
        }
        // A wide search starts narrow, since in a dense crowd the answer is close by.
        let (mut reach, radius) = match self.len() {
            ..=LANES => (radius, radius),
            _ => (self.grid.reach(), radius.min(self.space.size.length() * 1.01)),
        };
        loop {
            let mut best: Option<(f32, Neighbour)> = None;
            self.within(point, reach.min(radius), |next| {
                let distance = next.offset.length_squared();
                if best.is_none_or(|(least, best)| (distance, next.id) < (least, best.id))
                    && accept(&next)
                {
                    best = Some((distance, next));
                }
            });
            if best.is_some() || reach >= radius {
                return best.map(|(_, neighbour)| neighbour);
            }
            reach *= 2.0;
        }
    }

    /// Puts in `found` the `count` nearest within `radius` of `point` that `accept` allows, nearest first.
    /// The lowest id wins a tie.
    pub fn k_nearest(
        &self,
        point: Vec3,
        radius: f32,
        count: usize,
        accept: impl Fn(&Neighbour) -> bool,
        found: &mut Vec<Neighbour>,
    ) {
        found.clear();
        let radius = radius.min(self.space.size.length() * 1.01);
        let mut reach = if self.len() <= LANES.max(count) { radius } else { self.grid.reach() };
        // Each round takes a wider ring, so nobody is asked about twice.
        let mut searched = -1.0;
        while found.len() < count && searched < radius * radius {
            let (kept, outer) = (found.len(), reach.min(radius));
            self.within(point, outer, |next| {
                if next.offset.length_squared() > searched {
                    found.push(next);
                }
            });
            found[kept..]
                .sort_unstable_by_key(|one| (one.offset.length_squared().to_bits(), one.id));
            let mut end = kept;
            for index in kept..found.len() {
                if end < count && accept(&found[index]) {
                    found.swap(end, index);
                    end += 1;
                }
            }
            found.truncate(end);
            searched = outer * outer;
            reach *= 2.0;
        }
    }

    /// The member with this id as seen from `point`, however far away it is, unless it is dead or of another crowd.
    pub fn find(&self, directory: Directory, id: u32, point: Vec3) -> Option<Neighbour> {
        let order = self.order(directory);
        let first = order.partition_point(|index| self.ids[*index as usize] < id);
        Some(self.member(*order.get(first)?, point)).filter(|member| member.id == id)
    }

    /// The members whose signal has exactly this value, in order of id, as seen from `point`.
    pub fn having(
        &self,
        directory: SignalDirectory,
        value: f32,
        point: Vec3,
    ) -> impl Iterator<Item = Neighbour> {
        let order = self.order(directory.order);
        let values = self.values(directory.values);
        let first = order.partition_point(|index| values[*index as usize] < value);
        let equal =
            order[first..].iter().take_while(move |index| values[**index as usize] == value);
        equal.map(move |index| self.member(*index, point))
    }

    fn order(&self, directory: Directory) -> &'a [u32] {
        bytemuck::cast_slice(&self.values(directory.0)[..self.len()])
    }

    fn member(&self, index: u32, point: Vec3) -> Neighbour {
        let index = index as usize;
        let offset = self.space.offset(point, self.vector(0, index));
        Neighbour { id: self.ids[index], offset, index }
    }

    #[inline]
    fn column(&self, index: usize) -> &'a [f32] {
        &self.columns[index * self.ids.len()..][..self.ids.len()]
    }

    #[inline]
    pub(crate) fn vector(&self, first: usize, index: usize) -> Vec3 {
        let component = |axis: usize| self.columns[(first + axis) * self.ids.len() + index];
        let z = if self.space.dimensions() == 3 { component(2) } else { 0.0 };
        Vec3::new(component(0), component(1), z)
    }
}
