//! A formula of one-line rules, which is compiled once it has been used often enough to repay that.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::{Compiler, NumberCode, Registers};
use crate::expr::{Expr, Scope, Var};

const COLD_USES: u8 = 16;

pub struct Warming<'a> {
    pub expr: &'a Expr,
    uses: u8,
    compiled: Option<Box<(NumberCode, Registers)>>,
}

impl<'a> Warming<'a> {
    pub fn new(expr: &'a Expr) -> Self {
        Self { expr, uses: 0, compiled: None }
    }

    #[inline]
    pub fn evaluate(&mut self, scope: &Scope, meter: &mut Meter) -> Result<IBig> {
        let quick =
            self.ready(scope, meter)?.map(|(code, registers)| (code.run(registers, meter), registers.fault.take()));
        match quick {
            Some((value, None)) => Ok(value.into()),
            _ => self.expr.evaluate(scope, meter),
        }
    }

    /// Visits each `k` from `first` to `last` that meets this condition, until `visit` returns false.
    ///
    /// It returns the first `k` that it has not passed: one refused by `visit`, or one that is left to
    /// [`evaluate`](Self::evaluate), or else the one after `last`.
    #[inline]
    pub fn sift(
        &mut self,
        (first, last): (u64, u64),
        scope: &Scope,
        meter: &mut Meter,
        mut visit: impl FnMut(u64) -> Result<bool>,
    ) -> Result<u64> {
        let Some((code, registers)) = self.ready(scope, meter)? else { return Ok(first) };
        let end = last.min(i64::MAX as u64) + 1;
        for k in first..end {
            meter.spend(8)?;
            registers.numbers[Var::Amount as usize] = k as i64;
            let holds = code.run(registers, meter) != 0;
            if registers.fault.is_some() {
                registers.fault = None;
                return Ok(k);
            } else if holds && !visit(k)? {
                return Ok(k);
            }
        }
        Ok(end.max(first))
    }

    /// The code, with the variables in its registers, if it is compiled and they fit.
    #[inline]
    fn ready(&mut self, scope: &Scope, meter: &mut Meter) -> Result<Option<(&NumberCode, &mut Registers)>> {
        if self.uses < COLD_USES {
            self.uses += 1;
            if self.uses == COLD_USES && !self.expr.names(&|name| name.role != crate::expr::Role::Local) {
                let mut compiler = Compiler::new(&[], 0, meter)?;
                self.compiled = Some(Box::new((compiler.number(self.expr), compiler.registers)));
            }
        }
        let Some((code, registers)) = self.compiled.as_deref_mut() else { return Ok(None) };
        for var in Var::ALL {
            let Ok(word) = scope.get(var).try_into() else { return Ok(None) };
            registers.numbers[var as usize] = word;
        }
        Ok(Some((code, registers)))
    }
}
