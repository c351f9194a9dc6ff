//! One page of a list.
use std::convert::Infallible;
use std::ops::{Deref, Range};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::size::json_size;
use super::{Format, Request};

/// A rendering is terser than the JSON, but not by more than this.
const RENDERING_RATIO: usize = 40;

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct PageArgs {
    pub skip: Option<usize>,
    #[schemars(range(min = 1))]
    pub take: Option<usize>,
}

impl PageArgs {
    pub fn range(self, default_take: usize) -> Range<usize> {
        let skip = self.skip.unwrap_or_default();
        skip..skip.saturating_add(self.take.unwrap_or(default_take))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub skip: usize,
    /// How many items the reply has room for.
    pub shown: usize,
    /// How many it would have without a budget.
    pub due: usize,
    pub total: usize,
}

/// As a list, it is the items that are shown.
pub struct Page<T> {
    items: Vec<T>,
    pub extent: Extent,
}

impl<T> Default for Page<T> {
    fn default() -> Self {
        Self { items: Vec::new(), extent: Extent::default() }
    }
}

impl<T: Serialize> Page<T> {
    /// The `wanted` part of a list of `total` items. No item is made that could not fit.
    pub fn new(request: &Request<'_>, wanted: Range<usize>, total: usize, mut item: impl FnMut(usize) -> T) -> Self {
        let Ok(page) = Self::until(request, wanted, total, |index| Ok::<_, Infallible>(item(index)), || false);
        page
    }

    /// The same for items that are slow to make, and may fail. It ends early once it `is_late`.
    pub fn until<E>(
        request: &Request<'_>,
        wanted: Range<usize>,
        total: usize,
        mut item: impl FnMut(usize) -> Result<T, E>,
        is_late: impl Fn() -> bool,
    ) -> Result<Self, E> {
        let ratio = if request.toolbox.format == Format::Text { RENDERING_RATIO } else { 1 };
        let (wanted, mut items, mut size) = (wanted.start..wanted.end.min(total), Vec::new(), 0);
        for index in wanted.clone() {
            let item = item(index)?;
            size += json_size(&item);
            items.push(item);
            if size > request.toolbox.budget.saturating_mul(ratio) || is_late() {
                break;
            }
        }
        Ok(Self { extent: Extent { skip: wanted.start, shown: items.len(), due: wanted.len(), total }, items })
    }
}

impl<T> Deref for Page<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.extent.shown]
    }
}

impl<T: Serialize> Serialize for Page<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}
