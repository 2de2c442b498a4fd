//! Options of the JIT compiler. Its logs matter most when it fails, so they are written then too.

use std::fmt;
use std::ptr::null_mut;

use super::{Access, Count, Failed, HostInOut, ObjectArg, Param, Pointer, Succeeded};
use crate::args::Meaning;
use crate::cuda::{Held, Opaque};
use crate::error::Result;
use crate::jvm::{Array, Global, Jvm, Method, Obj, Ref};
use crate::memory::{Scratch, until_nul};
use crate::{constants, java_class};

java_class!(pub enum JITOptions = "jcuda/driver/JITOptions");

static KEYS: Method<JITOptions, (), Ref<Array<i32>>> = Method::new("getKeys");
static GET_INT: Method<JITOptions, (i32,), i32> = Method::new("getInt");
static GET_FLOAT: Method<JITOptions, (i32,), f32> = Method::new("getFloat");
static GET_BYTES: Method<JITOptions, (i32,), Ref<Array<u8>>> = Method::new("getBytes");
static PUT_INT: Method<JITOptions, (i32, i32), ()> = Method::new("putInt");
static PUT_FLOAT: Method<JITOptions, (i32, f32), ()> = Method::new("putFloat");

constants! { i32:
    CU_JIT_THREADS_PER_BLOCK = 1, CU_JIT_WALL_TIME = 2, CU_JIT_INFO_LOG_BUFFER = 3,
    CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES = 4, CU_JIT_ERROR_LOG_BUFFER = 5,
    CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6, CU_JIT_TARGET_FROM_CUCONTEXT = 8,
    CU_JIT_GLOBAL_SYMBOL_NAMES = 17, CU_JIT_GLOBAL_SYMBOL_ADDRESSES = 18,
    CU_JIT_REFERENCED_KERNEL_NAMES = 25, CU_JIT_REFERENCED_VARIABLE_NAMES = 27,
    CU_JIT_OVERRIDE_DIRECTIVE_VALUES = 33,
}

/// What the slot of a `CUjit_option` holds.
#[derive(PartialEq)]
enum Slot {
    Int,
    Float,
    /// The next key is the buffer's size.
    Log,
    Nothing,
    /// An array of names or addresses, or a key that is newer than we are.
    Unsupported,
}

fn slot_of(key: i32) -> Slot {
    match key {
        CU_JIT_WALL_TIME => Slot::Float,
        CU_JIT_INFO_LOG_BUFFER | CU_JIT_ERROR_LOG_BUFFER => Slot::Log,
        CU_JIT_TARGET_FROM_CUCONTEXT => Slot::Nothing,
        CU_JIT_GLOBAL_SYMBOL_NAMES
        | CU_JIT_GLOBAL_SYMBOL_ADDRESSES
        | CU_JIT_REFERENCED_KERNEL_NAMES
        | CU_JIT_REFERENCED_VARIABLE_NAMES => Slot::Unsupported,
        0..=CU_JIT_OVERRIDE_DIRECTIVE_VALUES => Slot::Int,
        _ => Slot::Unsupported,
    }
}

/// For each log among the keys: its position, and that of its size.
fn logs(keys: &[i32]) -> impl Iterator<Item = (usize, usize)> {
    let logs = keys.iter().enumerate().filter(|(_, key)| slot_of(**key) == Slot::Log);
    logs.filter_map(|(index, key)| Some((index, keys.iter().rposition(|other| *other == key + 1)?)))
}

/// The native arrays of one `JITOptions`. A linker keeps them until it is destroyed.
pub struct Jit {
    pub keys: Scratch<i32>,
    pub values: Scratch<Opaque>,
    logs: Vec<(Scratch, Global<Array<u8>>)>,
    /// The Java object, and how many of the keys are its.
    options: Option<(Global<JITOptions>, usize)>,
    /// An error log that we have asked for, where the program has not.
    own_log: Option<Scratch>,
}

impl Jit {
    fn read(options: &Obj<JITOptions>, at: Param) -> Result<Self> {
        let keys = at.require(options.call(&KEYS, ())?)?;
        let keys = keys.prefix(keys.length())?;
        let mut values = Scratch::<Opaque>::zeroed(keys.len())?;
        let mut logs = Vec::new();
        for (&key, value) in keys.iter().zip(values.iter_mut()) {
            value.0 = match slot_of(key) {
                Slot::Int => options.call(&GET_INT, (key,))? as u32 as usize,
                Slot::Float => options.call(&GET_FLOAT, (key,))?.to_bits() as usize,
                Slot::Nothing => 0,
                Slot::Log => {
                    let array = options.call(&GET_BYTES, (key,))?;
                    let array = array.ok_or_else(|| {
                        at.refuse(format_args!("needs a byte[] for option {key}"))
                    })?;
                    let size = options.call(&GET_INT, (key + 1,))?;
                    Count::from(size).within(array.length(), at.field(&"log buffer"))?;
                    let copy = array.prefix(array.length())?;
                    let address = copy.address();
                    logs.push((copy, array.to_global()?));
                    address
                }
                Slot::Unsupported => {
                    return Err(at.refuse(format_args!(
                        "has option {key}, which is unknown or takes an array that JITOptions \
                         cannot hold"
                    )));
                }
            };
        }
        let options = Some((options.to_global()?, keys.len()));
        Ok(Self { keys, values, logs, options, own_log: None })
    }

    fn write_back(&self, jvm: Jvm) -> Result {
        let Some((options, count)) = &self.options else { return Ok(()) };
        let options = options.on(jvm);
        for (&key, value) in self.keys.iter().zip(self.values.iter()).take(*count) {
            match slot_of(key) {
                Slot::Int => options.call(&PUT_INT, (key, value.0 as i32))?,
                Slot::Float => options.call(&PUT_FLOAT, (key, f32::from_bits(value.0 as u32)))?,
                _ => {}
            }
        }
        self.logs.iter().try_for_each(|(copy, array)| array.on(jvm).write(0, copy))
    }
}

/// A `JITOptions` argument, or null for none.
pub struct JitOptions<'a> {
    jit: Option<Jit>,
    pub at: Param<'a>,
}

impl<'a> JitOptions<'a> {
    pub fn none(at: Param<'a>) -> Self {
        Self { jit: None, at }
    }

    /// Asks for the error log, unless the program does. Java sees nothing of that.
    pub fn add_error_log(&mut self) -> Result {
        const LOG_BYTES: usize = 16 * 1024;
        const KEYS: [i32; 2] = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let (keys, values) =
            self.jit.as_ref().map_or((&[][..], &[][..]), |jit| (&jit.keys, &jit.values));
        if KEYS.iter().any(|key| keys.contains(key)) {
            return Ok(());
        }
        let log = Scratch::zeroed(LOG_BYTES)?;
        let keys = Scratch::copy_of(&[keys, &KEYS].concat())?;
        let values = Scratch::copy_of(&[values, &[log.address(), LOG_BYTES].map(Opaque)].concat())?;
        let (logs, options) =
            self.jit.take().map(|jit| (jit.logs, jit.options)).unwrap_or_default();
        self.jit = Some(Jit { keys, values, logs, options, own_log: Some(log) });
        Ok(())
    }

    /// Makes the call with the count, the keys and the values, then reports back to Java.
    #[allow(unsafe_code)]
    pub fn with(
        &mut self,
        call: impl FnOnce(u32, Held<*mut i32>, Held<*mut Opaque>) -> Result,
    ) -> Result {
        let arrays = |jit: &Jit| (jit.keys.len(), jit.keys.start(), jit.values.start());
        let (count, keys, values) = self.jit.as_ref().map_or((0, null_mut(), null_mut()), arrays);
        // SAFETY: both arrays have `count` entries, and `self` owns them and the logs that they name.
        let result = unsafe { call(count as u32, Held::new(keys), Held::new(values)) };
        self.jit.as_ref().map_or(Ok(()), |jit| jit.write_back(self.at.jvm)).and(result)
    }

    /// Gives up the arrays, which CUDA goes on writing to.
    pub fn keep(&mut self) -> Option<Jit> {
        self.jit.take()
    }
}

impl Jit {
    /// What CUDA has written to the error log, if there is one.
    pub fn error_log(&self) -> Option<String> {
        let index = self.keys.iter().position(|&key| key == CU_JIT_ERROR_LOG_BUFFER)?;
        let mut logs = self.logs.iter().map(|(log, _)| log).chain(&self.own_log);
        logs.find(|log| log.address() == self.values[index].0).map(|log| until_nul(log).into())
    }

    /// Copies what CUDA has written since into the Java object, from the thread of `during`.
    pub fn report(&self, during: Param) -> Result {
        self.write_back(during.jvm)
    }
}

impl<'a> super::Arg<'a> for JitOptions<'a> {
    type Java = crate::jvm::Passed<'a, JITOptions>;
    type Known = ();
    type Rule = ();
    type C = ();

    fn inspect(_: Param, _: Self::Java) -> Result {
        Ok(())
    }
    fn read(at: Param<'a>, java: Self::Java, (): ()) -> Result<Self> {
        let jit = java.object(at.jvm).map(|options| Jit::read(&options, at)).transpose()?;
        Ok(Self { jit, at })
    }
    fn lower(&mut self) -> Result {
        Ok(())
    }
}

impl fmt::Debug for JitOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.jit.iter().flat_map(|jit| jit.keys.iter().zip(jit.values.iter()));
        f.debug_map().entries(pairs).finish()
    }
}

/// The `void **` of option values that a program has laid out by itself. Its rule is the count.
#[derive(Debug)]
pub struct RawJitValues<'a>(HostInOut<'a>);

impl<'a> RawJitValues<'a> {
    /// Refuses a log buffer that is smaller than its size option says, and an output that would
    /// have no place in Java.
    pub fn check(&self, keys: &[i32]) -> Result {
        const OUTPUTS: [i32; 4] = [
            CU_JIT_THREADS_PER_BLOCK,
            CU_JIT_WALL_TIME,
            CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
        ];
        for (index, key) in keys.iter().enumerate().filter(|(_, key)| OUTPUTS.contains(key)) {
            if let Some((_, Some(_))) = self.0.slot(index)? {
                return Err(self.0.at.refuse(format_args!(
                    "receives the value of option {key} in element {index}, which stands for \
                     Java memory"
                )));
            }
        }
        logs(keys).try_for_each(|(log, size)| match (self.0.slot(log)?, self.0.slot(size)?) {
            (Some((_, Some(_))), Some((size, _))) => {
                self.0.require_behind_slot(log, size as u32 as usize)
            }
            _ => Ok(()),
        })
    }
}

impl<'a> ObjectArg<'a> for RawJitValues<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = u32;
    type C = Opaque;
    const MEANING: Meaning = Meaning::of("In and out: a word for each option, in host memory.");

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, count: u32) -> Result<Self> {
        HostInOut::take(at, pointer, Access::from(count as usize * size_of::<usize>()))?
            .on_host()
            .map(Self)
    }
    fn to_c(&mut self) -> Result<Opaque> {
        self.0.to_c()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        // The module exists by now. It is stored first, so a refusal here cannot leak it.
        self.0.finish()?;
        self.0.write(done)
    }
    fn write_failure(&mut self, failed: &Failed) -> Result {
        self.write(failed.permit())
    }
}
