//! Judges the output for an HW8 script, by each way of reading it that there are grounds for.

use std::rc::Rc;

use super::evaluation::Convention;
use super::sequence::{Failure, Part};
use super::{Examiner, Judged};
use crate::game::Side;
use crate::judge::check::reference::{Answer, ITEM_BYTES};
use crate::judge::check::split::Splitter;
use crate::judge::check::verdict::{Finding, Origin, Verdict};
use crate::judge::reader::{
    Known, KnownBoards, NodeLayout, Output, RightGraph, TO, Wording, learn,
};

impl Examiner<'_> {
    /// An output that is right as a whole needs no splitting, which takes two runs for each answer.
    pub(super) fn script(&self, text: &Rc<str>, answers: &[(Origin, Answer)]) -> Judged {
        let mut part = Part {
            text: text.clone(),
            answers,
            conventions: Convention::all(),
            is_alone: false,
        };
        let Err(Failure { finding: whole, .. }) = self.part(&mut part) else {
            return Ok(());
        };
        let Some(prober) = self.prober.filter(|_| !whole.needs_memory) else {
            return Err(whole);
        };
        let mut splitter = Splitter::new(prober, text);
        let mut unreadable = Ok(());
        part.is_alone = true;
        for (at, (origin, answer)) in answers.iter().enumerate() {
            part.text = splitter.part(origin.place).ok_or_else(|| whole.clone())?;
            part.answers = &answers[at..=at];
            match self.part(&mut part).map_err(|failure| failure.finding) {
                // A later answer may be plainly wrong.
                Err(own) if own.verdict == Verdict::Unreadable && answer.moves().is_some() => {
                    unreadable = unreadable.and(Err(own));
                }
                judged => judged?,
            }
        }
        unreadable
    }

    /// Reads by the probes' layout. A case can hold what no probe did, so where that is unreadable, it
    /// reads by the layout that fits the text best.
    fn part(&self, part: &mut Part) -> Result<(), Failure> {
        let graphs = Vec::from_iter(part.answers.iter().filter_map(|(_, own)| own.graph()));
        let unlearned = Wording::new(self.words, Side::First);
        if graphs.is_empty() {
            return self.attempt(part, None, &unlearned);
        }
        let Some(style) = self.prober.and_then(|prober| prober.graphs()) else {
            return self.by_own_layout(part, &graphs, unlearned);
        };
        let mut layout = style.layout.clone();
        let is_drawn = |graph: &&RightGraph| {
            (layout.drawings.iter()).any(|drawing| drawing.side == graph.variant.board.rows())
        };
        if !graphs.iter().all(is_drawn) {
            let known = KnownBoards::new(graphs.iter().copied());
            known.learn_drawings(&part.text, &mut layout.drawings);
        }
        let Err(first) = self.attempt(part, Some(&layout), &style.wording) else {
            return Ok(());
        };
        let is_graph = matches!(part.answers.get(first.answer), Some((_, Answer::Graph(_))));
        if !is_graph || first.finding.verdict != Verdict::Unreadable {
            return Err(first);
        }
        match self.by_own_layout(part, &graphs, style.wording.clone()) {
            Err(second) if second.answer <= first.answer => Err(first),
            judged => judged,
        }
    }

    /// Learns a layout from the very text that is judged.
    fn by_own_layout(
        &self,
        part: &mut Part,
        graphs: &[&RightGraph],
        mut wording: Wording,
    ) -> Result<(), Failure> {
        let known = Known::new(graphs);
        let mut layout = learn::layout(&part.text, &known, &wording).map_err(|unclear| {
            let finding = Output::new(part.text.clone()).unclear(unclear);
            Failure::new(0, finding.at(&part.answers[0].0))
        })?;
        if wording.is_learned {
            layout = layout.filter(NodeLayout::has_lists);
        } else if let Some(layout) = &layout {
            wording.add_familiar_words(&learn::words_of_nodes(&part.text, layout, &known), 2);
        }
        self.attempt(part, layout.as_ref(), &wording)
    }

    /// Reads evaluations by their labels, and failing that, by where the probes had their counts.
    /// Without a layout there are no nodes.
    fn attempt(
        &self,
        part: &mut Part,
        layout: Option<&NodeLayout>,
        wording: &Wording,
    ) -> Result<(), Failure> {
        let mut output = Output::new(part.text.clone());
        let most = usize::try_from(self.memory / ITEM_BYTES).unwrap_or(usize::MAX);
        if layout.is_some_and(|layout| !output.read_nodes(layout, wording, most)) {
            let message = format!("it prints more than {most} boards (--max-memory)");
            let finding = Finding::new(Verdict::TooMuchOutput, message);
            return Err(Failure::new(0, finding.for_lack_of_memory()));
        }
        let answers = part.answers;
        if let ([(_, Answer::Graph(graph))], true) = (answers, part.is_alone && layout.is_some()) {
            drop_echo(&mut output, graph);
            return part.judge(&output);
        }
        output.read_choices(None);
        let Err(by_labels) = part.judge(&output) else {
            return Ok(());
        };
        let evaluations = || answers.iter().filter_map(|(_, answer)| answer.moves());
        let mut moves = evaluations().flat_map(|evaluation| &evaluation.moves);
        let has_tokens = moves.any(|entry| entry.chosen.from.is_some());
        let prober = self.prober.filter(|_| evaluations().next().is_some());
        let Some(style) = prober.and_then(|prober| prober.counts(has_tokens)) else {
            return Err(by_labels);
        };
        output.read_choices(Some(&style.positions));
        part.judge(&output).map_err(|by_places| {
            let is_sure = by_labels.finding.verdict == Verdict::Differs;
            let trusts_labels =
                style.has_known_labels && (by_labels.answer, is_sure) >= (by_places.answer, true);
            if trusts_labels { by_labels } else { by_places }
        })
    }
}

/// A program may show the current node by itself, and then again among all the others.
fn drop_echo(output: &mut Output, graph: &RightGraph) {
    let current = graph.current().cells;
    let shown: Vec<usize> = (0..output.nodes.len())
        .filter(|&at| output.cells(&output.nodes[at]) == current)
        .collect();
    if let [first, second] = shown[..]
        && output.nodes[first].id == output.nodes[second].id
    {
        let links = |at: usize| output.links(&output.nodes[at], TO).len();
        let is_fuller = links(first) > links(second);
        output.nodes.remove(if is_fuller { second } else { first });
    }
}
