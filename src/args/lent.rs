//! Structs that point at Java memory: the 2D and 3D copies, and launch parameters.

use std::fmt::{self, Debug};

use super::structs::Place;
use super::value::{load_by_value, new_object};
use super::{
    Access, Count, Extra, HostIn, HostOut, KernelArgs, Member, ObjectArg, Param, Pointer, Span,
    Succeeded, Target, Timing, Value,
};
use crate::cuda::Opaque;
use crate::error::Result;
use crate::jvm::{Class, Obj, Objects, Ref};
use crate::memory::{Plain, Scratch};

/// A Pointer field whose meaning depends on other members. `Lends::lend` says what it is.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Loan(usize);

#[allow(unsafe_code)]
// SAFETY: a number.
unsafe impl Plain for Loan {}

impl Debug for Loan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

impl Member for Loan {
    type Java = Ref<Pointer>;
    const LENDS: bool = true;

    /// Until the loan is made, the member holds a ticket for its Pointer, or 0 for null.
    fn load<C: Class>(&mut self, of: Place<'_, C, Self::Java>, loans: &mut Loans) -> Result {
        if let Some(pointer) = of.get()? {
            loans.waiting.push(Some((pointer, of.at)));
            self.0 = loans.waiting.len();
        }
        Ok(())
    }
    fn store<C: Class>(&self, of: Place<'_, C, Self::Java>, done: &Succeeded) -> Result {
        of.set(Some(&new_object(&Pointer(self.0), of.at, done)?), done)
    }
}

/// A struct that knows what each of its `Loan` members means.
pub trait Lends: Value {
    fn lend(&mut self, loans: &mut Loans) -> Result;
}

/// The Java memory that a struct points at, held until the call is over.
pub struct Loans {
    timing: Timing,
    waiting: Vec<Option<(Obj<Pointer>, Param)>>,
    sources: Vec<HostIn>,
    destinations: Vec<HostOut>,
    parameters: Vec<KernelArgs>,
    extras: Vec<Extra>,
}

impl Loans {
    #[inline]
    pub(super) fn new(timing: Timing) -> Self {
        let (sources, destinations) = (Vec::new(), Vec::new());
        Self {
            timing,
            waiting: Vec::new(),
            sources,
            destinations,
            parameters: Vec::new(),
            extras: Vec::new(),
        }
    }

    fn redeem(&mut self, loan: &Loan) -> Option<(Obj<Pointer>, Param)> {
        self.waiting[loan.0.checked_sub(1)?].take()
    }

    fn make<A: ObjectArg<Class = Pointer, C = Opaque>>(
        &mut self,
        loan: &mut Loan,
        rule: A::Rule,
    ) -> Result<Option<A>> {
        let Some((pointer, at)) = self.redeem(loan) else { return Ok(None) };
        let mut arg = A::take(at, pointer, rule)?;
        loan.0 = arg.to_c()?.0;
        Ok(Some(arg))
    }

    /// Whether the member points at memory of known size, so that its span matters.
    pub fn is_bounded(&self, loan: &Loan) -> Result<bool> {
        let waiting = loan.0.checked_sub(1).and_then(|index| self.waiting[index].as_ref());
        let Some((pointer, at)) = waiting else { return Ok(false) };
        Ok(!matches!(Target::of(pointer, *at, false)?, Target::Address(_)))
    }

    /// CUDA reads the span. With no span it ignores the member, which gets the address alone.
    pub fn source(&mut self, loan: &mut Loan, span: Option<Span>) -> Result {
        let Some(span) = span else { return self.address_only(loan) };
        let source = self.make(loan, Access { span, timing: self.timing })?;
        self.sources.extend(source);
        Ok(())
    }

    /// As `source`, for memory that CUDA writes.
    pub fn destination(&mut self, loan: &mut Loan, span: Option<Span>) -> Result {
        let Some(span) = span else { return self.address_only(loan) };
        let destination = self.make(loan, Access { span, timing: self.timing })?;
        self.destinations.extend(destination);
        Ok(())
    }

    pub fn kernel_parameters(&mut self, loan: &mut Loan, kernel: Opaque) -> Result {
        let parameters = self.make(loan, kernel)?;
        self.parameters.extend(parameters);
        Ok(())
    }

    pub fn launch_extra(&mut self, loan: &mut Loan) -> Result {
        let extra = self.make(loan, ())?;
        self.extras.extend(extra);
        Ok(())
    }

    fn address_only(&mut self, loan: &mut Loan) -> Result {
        if let Some((pointer, at)) = self.redeem(loan) {
            loan.0 = load_by_value::<Pointer>(&pointer, at)?.0;
        }
        Ok(())
    }

    fn read<S: Lends>(&mut self, value: &mut S, object: &Obj<S::Class>, at: Param) -> Result {
        value.load(object, at, self)?;
        value.lend(self)?;
        assert!(
            self.waiting.drain(..).all(|pointer| pointer.is_none()),
            "`lend` left a member out"
        );
        Ok(())
    }

    fn finish(&mut self) -> Result {
        self.destinations.iter_mut().try_for_each(ObjectArg::finish)
    }

    fn write(&mut self, done: &Succeeded) -> Result {
        self.destinations.iter_mut().try_for_each(|destination| destination.write(done))
    }
}

/// An input struct that points at Java memory. Its rule says when CUDA touches that memory.
pub struct Lent<S> {
    pub value: S,
    loans: Loans,
}

impl<S: Lends> ObjectArg for Lent<S> {
    type Class = S::Class;
    type Known = ();
    type Rule = Timing;
    type C = *mut S;

    fn take(at: Param, object: Obj<S::Class>, timing: Timing) -> Result<Self> {
        let (mut value, mut loans) = (S::zeroed(), Loans::new(timing));
        loans.read(&mut value, &object, at)?;
        Ok(Self { value, loans })
    }
    fn to_c(&mut self) -> Result<*mut S> {
        Ok(&raw mut self.value)
    }
    fn finish(&mut self) -> Result {
        self.loans.finish()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.loans.write(done)
    }
}

impl<S: Debug> Debug for Lent<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// A pitched pointer that knows which bytes a fill of this size touches.
pub trait Fills: Value {
    fn fill(&mut self, size: [usize; 3], loans: &mut Loans) -> Result;
}

/// A pitched pointer, passed by value, whose memory is filled. Its rule is the size and the stream.
#[derive(Debug)]
pub struct Filled<S>(Lent<S>);

impl<S: Fills> ObjectArg for Filled<S> {
    type Class = S::Class;
    type Known = ();
    type Rule = ([usize; 3], Timing);
    type C = S;

    fn take(at: Param, object: Obj<S::Class>, (size, timing): Self::Rule) -> Result<Self> {
        let (mut value, mut loans) = (S::zeroed(), Loans::new(timing));
        value.load(&object, at, &mut loans)?;
        value.fill(size, &mut loans)?;
        Ok(Self(Lent { value, loans }))
    }
    fn to_c(&mut self) -> Result<S> {
        Ok(self.0.value)
    }
    fn finish(&mut self) -> Result {
        self.0.loans.finish()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.0.loans.write(done)
    }
}

/// An array of launch parameters. Its rule is the count.
pub struct LentList<S: Plain> {
    pub values: Scratch<S>,
    _loans: Loans,
}

/// Each entry holds a launch's worth of memory, and no machine has this many devices.
const MAX_LAUNCHES: usize = 1024;

impl<S: Lends> ObjectArg for LentList<S> {
    type Class = Objects<S::Class>;
    type Known = ();
    type Rule = Count;
    type C = *mut S;

    fn take(at: Param, array: Obj<Self::Class>, count: Count) -> Result<Self> {
        let count = count.within(array.length(), at)?;
        if count > MAX_LAUNCHES {
            return Err(at.refuse(format_args!("may have {MAX_LAUNCHES} entries, but has {count}")));
        }
        let (mut values, mut loans) = (Scratch::zeroed(count)?, Loans::new(Timing::Now));
        for (index, value) in values.iter_mut().enumerate() {
            loans.read(value, &at.require(array.element(index)?)?, at)?;
        }
        Ok(Self { values, _loans: loans })
    }
    fn to_c(&mut self) -> Result<*mut S> {
        Ok(self.values.start())
    }
}

impl<S: Plain + Debug> Debug for LentList<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values.fmt(f)
    }
}
