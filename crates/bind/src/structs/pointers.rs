//! Structs that point at Java memory: the 2D and 3D copies, and launch parameters.

use std::fmt::{self, Debug};

use super::{Member, Place};
use crate::args::value::{load_by_value, new_object};
use crate::args::{
    Access, Count, Failed, Host, HostIn, HostOut, ObjectArg, Param, Pointer, Span, Succeeded,
    Target, Timing, Value, has_ended,
};
use crate::copy::{Ends, Placed, Takes};
use crate::cuda::Opaque;
use crate::cuda::constants::CUDA_ERROR_INVALID_VALUE;
use crate::error::{Failure, Result};
use crate::jvm::{Class, Obj, Objects, Ref};
use crate::launch::Kernel;
use crate::launch::{Extra, KernelArgs};
use crate::memory::{Plain, Scratch};

/// A Pointer field whose meaning depends on other members. `HasPointers::resolve` says what it is.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct PointerField(usize);

#[allow(unsafe_code)]
// SAFETY: a number.
unsafe impl Plain for PointerField {}

impl From<Placed> for PointerField {
    fn from(placed: Placed) -> Self {
        Self(placed.address)
    }
}

impl Debug for PointerField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

impl Member for PointerField {
    type Java = Ref<Pointer>;
    const HAS_POINTERS: bool = true;

    /// Until the field is made, the member holds a ticket for its Pointer, or 0 for null.
    fn load<'a, C: Class>(
        &mut self,
        of: Place<'_, 'a, C, Self::Java>,
        fields: &mut PointerFields<'a>,
    ) -> Result {
        if let Some(pointer) = of.get()? {
            fields.waiting.push(Some((pointer, of.at)));
            self.0 = fields.waiting.len();
        }
        Ok(())
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        of.set(Some(&new_object(&Pointer(self.0), of.at, done)?), done)
    }
}

/// A struct that knows what each of its `PointerField` members means.
pub trait HasPointers: Value {
    /// A struct that has only `Items` needs nothing here.
    fn resolve(&mut self, _: &mut PointerFields) -> Result {
        Ok(())
    }
}

/// The Java memory that a struct points at, held until the call is over.
pub struct PointerFields<'a> {
    timing: Timing,
    waiting: Vec<Option<(Obj<'a, Pointer>, Param<'a>)>>,
    source: Option<HostIn<'a>>,
    destination: Option<HostOut<'a>>,
    parameters: Vec<KernelArgs<'a>>,
    extras: Vec<Extra>,
    pub(super) lists: Vec<Box<dyn std::any::Any>>,
}

impl<'a> PointerFields<'a> {
    #[inline]
    pub fn new(timing: Timing) -> Self {
        Self {
            timing,
            waiting: Vec::new(),
            source: None,
            destination: None,
            parameters: Vec::new(),
            extras: Vec::new(),
            lists: Vec::new(),
        }
    }

    fn redeem(&mut self, field: &PointerField) -> Option<(Obj<'a, Pointer>, Param<'a>)> {
        self.waiting[field.0.checked_sub(1)?].take()
    }

    fn make<A: ObjectArg<'a, Class = Pointer, C = Opaque>>(
        &mut self,
        field: &mut PointerField,
        rule: A::Rule,
    ) -> Result<Option<A>> {
        let Some((pointer, at)) = self.redeem(field) else { return Ok(None) };
        let mut arg = A::take(at, pointer, rule)?;
        field.0 = arg.to_c()?.0;
        Ok(Some(arg))
    }

    /// Whether the member points at memory of known size, so that its span matters.
    pub fn is_bounded(&self, field: &PointerField) -> Result<bool> {
        let waiting = field.0.checked_sub(1).and_then(|index| self.waiting[index].as_ref());
        let Some((pointer, at)) = waiting else { return Ok(false) };
        Ok(!matches!(Target::of(pointer, *at, false)?, Target::Address(_)))
    }

    /// A copy reads the span. With no span CUDA ignores the member, which gets the address alone.
    pub fn source(&mut self, field: &mut PointerField, span: Option<Span>) -> Result {
        self.end_of_copy(field, span).map(|host| self.source = host)
    }

    /// As `source`, for memory that a copy writes.
    pub fn destination(&mut self, field: &mut PointerField, span: Option<Span>) -> Result {
        self.end_of_copy(field, span).map(|host| self.destination = host)
    }

    /// CUDA fills the span.
    pub fn filled(&mut self, field: &mut PointerField, span: Span) -> Result {
        self.make(field, Access { span, timing: self.timing }).map(|host| self.destination = host)
    }

    /// The member of a copy that is made now stays null, until the copy path has placed the bytes.
    fn end_of_copy<const READ: bool, const WRITTEN: bool>(
        &mut self,
        field: &mut PointerField,
        span: Option<Span>,
    ) -> Result<Option<Host<'a, READ, WRITTEN>>> {
        let Some(span) = span else { return self.address_only(field).map(|()| None) };
        let access = Access { span, timing: self.timing };
        if matches!(self.timing, Timing::Kept(_)) {
            return self.make(field, access);
        }
        let pointer = self.redeem(field);
        field.0 = 0;
        // Java tests a call's own arguments, but cannot know which members of a struct count.
        if pointer.as_ref().map_or(Ok(false), |(pointer, _)| has_ended(pointer.upcast()))? {
            return Err(Failure::Status(CUDA_ERROR_INVALID_VALUE));
        }
        pointer.map(|(pointer, at)| Host::take(at, pointer, access)).transpose()
    }

    pub fn kernel_parameters(&mut self, field: &mut PointerField, kernel: Kernel) -> Result {
        let parameters = self.make(field, kernel)?;
        self.parameters.extend(parameters);
        Ok(())
    }

    pub fn launch_extra(&mut self, field: &mut PointerField, kernel: Kernel) -> Result {
        let extra = self.make(field, kernel)?;
        self.extras.extend(extra);
        Ok(())
    }

    fn address_only(&mut self, field: &mut PointerField) -> Result {
        if let Some((pointer, at)) = self.redeem(field) {
            field.0 = load_by_value::<Pointer>(&pointer, at)?.0;
        }
        Ok(())
    }

    fn read<S: HasPointers>(
        &mut self,
        value: &mut S,
        object: &Obj<'a, S::Class>,
        at: Param<'a>,
    ) -> Result {
        value.load(object, at, self)?;
        value.resolve(self)?;
        assert!(
            self.waiting.drain(..).all(|pointer| pointer.is_none()),
            "`resolve` left a member out"
        );
        Ok(())
    }

    fn finish(&mut self) -> Result {
        self.source.iter_mut().try_for_each(ObjectArg::finish)?;
        self.destination.iter_mut().try_for_each(ObjectArg::finish)
    }

    fn write(&mut self, done: &Succeeded) -> Result {
        self.destination.iter_mut().try_for_each(|destination| destination.write(done))
    }
}

/// An input struct that points at Java memory. Its rule says when CUDA touches that memory.
pub struct WithPointers<'a, S> {
    pub value: S,
    fields: PointerFields<'a>,
}

impl<S> WithPointers<'_, S> {
    /// The host's ends of the copy that the struct describes.
    pub fn ends(&mut self, takes: Takes) -> Ends<'_> {
        let PointerFields { source, destination, .. } = &mut self.fields;
        Ends::new(
            destination.as_mut().map(|to| to as _),
            source.as_mut().map(|from| from as _),
            takes,
        )
    }
}

impl<'a, S: HasPointers> WithPointers<'a, S> {
    pub(super) fn of(at: Param<'a>, object: &Obj<'a, S::Class>, timing: Timing) -> Result<Self> {
        let (mut value, mut fields) = (S::zeroed(), PointerFields::new(timing));
        fields.read(&mut value, object, at)?;
        Ok(Self { value, fields })
    }
}

impl<'a, S: HasPointers> ObjectArg<'a> for WithPointers<'a, S> {
    type Class = S::Class;
    type Known = ();
    type Rule = Timing;
    type C = *mut S;

    fn take(at: Param<'a>, object: Obj<'a, S::Class>, timing: Timing) -> Result<Self> {
        Self::of(at, &object, timing)
    }
    fn to_c(&mut self) -> Result<*mut S> {
        Ok(&raw mut self.value)
    }
    fn finish(&mut self) -> Result {
        self.fields.finish()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.fields.write(done)
    }
    fn write_failure(&mut self, failed: &Failed) -> Result {
        self.fields.parameters.iter_mut().try_for_each(|list| list.write_failure(failed))
    }
}

impl<S: Debug> Debug for WithPointers<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// A pitched pointer that knows which bytes a fill of this size touches.
pub trait Fills: Value {
    fn fill(&mut self, size: [usize; 3], fields: &mut PointerFields) -> Result;
}

/// A pitched pointer, passed by value, whose memory is filled. Its rule is the size and the stream.
#[derive(Debug)]
pub struct FilledPointer<'a, S>(WithPointers<'a, S>);

impl<'a, S: Fills> ObjectArg<'a> for FilledPointer<'a, S> {
    type Class = S::Class;
    type Known = ();
    type Rule = ([usize; 3], Timing);
    type C = S;

    fn take(at: Param<'a>, object: Obj<'a, S::Class>, (size, timing): Self::Rule) -> Result<Self> {
        let (mut value, mut fields) = (S::zeroed(), PointerFields::new(timing));
        value.load(&object, at, &mut fields)?;
        value.fill(size, &mut fields)?;
        Ok(Self(WithPointers { value, fields }))
    }
    fn to_c(&mut self) -> Result<S> {
        Ok(self.0.value)
    }
    fn finish(&mut self) -> Result {
        self.0.fields.finish()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.0.fields.write(done)
    }
}

/// An array of launch parameters. Its rule is the count.
pub struct ListWithPointers<'a, S: Plain> {
    pub values: Scratch<S>,
    _fields: PointerFields<'a>,
}

/// Each entry holds a launch's worth of memory, and no machine has this many devices.
const MAX_LAUNCHES: usize = 1024;

impl<'a, S: HasPointers> ObjectArg<'a> for ListWithPointers<'a, S> {
    type Class = Objects<S::Class>;
    type Known = ();
    type Rule = Count;
    type C = *mut S;

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, count: Count) -> Result<Self> {
        let count = count.within(array.length(), at)?;
        if count > MAX_LAUNCHES {
            return Err(at.refuse(format_args!("may have {MAX_LAUNCHES} entries, but has {count}")));
        }
        let (mut values, mut fields) = (Scratch::zeroed(count)?, PointerFields::new(Timing::Now));
        for (index, value) in values.iter_mut().enumerate() {
            fields.read(value, &at.require(array.element(index)?)?, at)?;
        }
        Ok(Self { values, _fields: fields })
    }
    fn to_c(&mut self) -> Result<*mut S> {
        Ok(self.values.start())
    }
}

impl<S: Plain + Debug> Debug for ListWithPointers<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values.fmt(f)
    }
}
