//! Which probe sites a node of the tree was compiled to.
//! Class files know only lines, so calls of one name on one line are told apart by their order.

use mendel_bytecode::{Site, SiteKind};
use mendel_java::syntax::Node;

/// The line that javac gives a call: that of its opening parenthesis.
pub fn call_line(call: Node) -> u32 {
    call.child("methodSelect").map_or(call.line(), |name| call.unit.line_of(name.span().end))
}

/// The sites of a call or a comparison, among those of its file.
pub fn sites_of(node: Node, all: &[Site]) -> Vec<String> {
    if !node.is_call() {
        let is_here = |site: &Site| site.line.is_some_and(|line| node.lines().contains(&line));
        let comparisons =
            all.iter().filter(|site| site.kind == SiteKind::Comparison && is_here(site));
        return comparisons.map(|site| site.id.clone()).collect();
    }
    let name = |call: Node| call.symbol().map(|symbol| symbol.name.clone());
    let is_namesake = |site: &Site| matches!(&site.kind, SiteKind::Call(callee) if Some(&callee.name) == name(node).as_ref());
    let own_line = call_line(node);
    let lines = match all.iter().any(|site| is_namesake(site) && site.line == Some(own_line)) {
        true => own_line..=own_line,
        false => node.statement().unwrap_or(node).lines(),
    };
    let is_here =
        |site: &&Site| is_namesake(site) && site.line.is_some_and(|line| lines.contains(&line));
    let mut sites: Vec<&Site> = all.iter().filter(is_here).collect();
    sites.sort_by_key(|site| (site.class.len(), lambda_number(&site.method)));

    let is_peer = |other: &Node| {
        other.is_call() && lines.contains(&call_line(*other)) && name(*other) == name(node)
    };
    let mut peers: Vec<Node> = node.unit.nodes().filter(is_peer).collect();
    let lambda_end =
        |call: &Node| call.enclosing("LAMBDA_EXPRESSION").map(|lambda| lambda.span().end);
    peers.sort_by_key(|call| (lambda_end(call), call.span().end));
    let position = peers.iter().position(|peer| *peer == node).unwrap_or_default();
    // A `finally` block or a field's initializer is compiled more than once.
    sites.iter().skip(position).step_by(peers.len().max(1)).map(|site| site.id.clone()).collect()
}

fn lambda_number(method: &str) -> Option<u32> {
    method.strip_prefix("lambda$")?.rsplit('$').next()?.parse().ok()
}
