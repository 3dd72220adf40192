//! The custom form of `tf_device.replicate`, which leaves its result types out.

use super::{MAX_REPLICA_RESULTS, Replication};
use crate::prelude::*;
use crate::text::RegionStyle;

pub(super) fn parse_replicate(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let input = |parser: &mut Parser| {
        let is_packed = !parser.peek("[");
        let operands = match is_packed {
            true => [parser.operand()?][..].into(),
            false => parser.delimited("[", "]", Parser::operand)?,
        };
        parser.expect("as")?;
        Ok((is_packed, operands, parser.argument()?))
    };
    let mut inputs =
        if parser.peek("(") { parser.delimited("(", ")", input)? } else { List::new() };
    inputs.sort_by_key(|input| input.0);
    let start = parser.position();
    parser.attr_dict(state)?;
    let n = state.take_attr("n");
    state.set_attr("n", n);
    let Some(n) = n.and_then(|n| usize::try_from(parser.ir.as_i64(n)?).ok()) else {
        return Err(parser.error_at(start, "expected the number of replicas in attribute 'n'"));
    };
    for (is_packed, operands, (_, ty)) in &inputs {
        if !is_packed && operands.len() != n {
            return Err(parser.error_at(start, format!("each replicated input needs {n} operands")));
        }
        parser.add_operands(state, operands, &vec![*ty; operands.len()])?;
    }
    let arguments: List<_> = inputs.iter().map(|input| input.2).collect();
    let exit = parser.region(state, &arguments)?.and_then(|body| parser.ir.last_op(body));
    let returned = exit.map(|exit| parser.ir.operand_types(exit)).unwrap_or_default();
    if returned.len().saturating_mul(n) > MAX_REPLICA_RESULTS {
        return Err(parser.error_at(start, "too many replicas"));
    }
    state.results = returned.into_iter().flat_map(|ty| std::iter::repeat_n(ty, n)).collect();
    Ok(())
}

pub(super) fn print_replicate(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let (replication, arguments) = (Replication::of(ir, op), ir.arguments(ir.body(op, 0)));
    if !arguments.is_empty() {
        printer.text("(").separated(arguments.iter().enumerate(), |printer, (slot, &argument)| {
            let operands = &ir.operands(op)[replication.operands(slot)];
            match slot < replication.replicated {
                true => printer.text("[").values(operands).text("]"),
                false => printer.values(operands),
            }
            .text(" as ")
            .argument(argument)
        });
        printer.text(")");
    }
    printer.attr_dict(op, &[]).text(" ").region(ir.region(op, 0), RegionStyle::WITHOUT_ARGUMENTS);
}
