//! The vector instructions that the kernels use, chosen once at run time.

use std::sync::OnceLock;

/// An instruction set. A value other than `Portable` exists only on a processor that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Ssse3(Ssse3),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

/// Defines the token of an instruction set. Only its `detect` makes one, from the same list of features that its `run`
/// enables, so safe code cannot reach instructions that the processor lacks.
#[cfg(target_arch = "x86_64")]
macro_rules! token {
    ($name:ident: $($feature:tt),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(());

        impl $name {
            fn detect() -> Option<Self> {
                ($(std::arch::is_x86_feature_detected!($feature))&&*).then_some(Self(()))
            }

            #[inline(always)]
            #[allow(unsafe_code)]
            pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
                $(#[target_feature(enable = $feature)])*
                fn with_features<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: `self` shows that the processor has these features.
                unsafe { with_features(work) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
token!(Ssse3: "ssse3", "sse4.1", "popcnt");
#[cfg(target_arch = "x86_64")]
token!(Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
#[cfg(target_arch = "x86_64")]
token!(Avx512: "avx512f", "avx512bw", "avx512vl", "avx512vbmi", "avx512vbmi2", "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");

impl Isa {
    /// Every instruction set of this processor, the widest last.
    pub fn available() -> Vec<Self> {
        let sets = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Ssse3::detect().map(Self::Ssse3),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
        ];
        sets.into_iter().flatten().collect()
    }

    /// The widest set, unless the environment variable `LASTONE_ISA` names another that the processor has.
    pub fn best() -> Self {
        static BEST: OnceLock<Isa> = OnceLock::new();
        *BEST.get_or_init(|| {
            let wanted = std::env::var("LASTONE_ISA").unwrap_or_default();
            let available = Self::available();
            let named = available.iter().find(|isa| isa.name() == wanted);
            named.or(available.last()).copied().unwrap_or(Self::Portable)
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Ssse3(_) => "ssse3",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
        }
    }

    /// Runs `work` compiled for this instruction set. Mark the closure, and what it calls, `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            Self::Portable => work(),
            #[cfg(target_arch = "x86_64")]
            Self::Ssse3(ssse3) => ssse3.run(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.run(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(avx512) => avx512.run(work),
        }
    }
}
