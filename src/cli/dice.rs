//! `noughts dice`: the game of choosing numbers.

use std::io::{self, BufWriter, Write};

use clap::value_parser;
use num_traits::ToPrimitive;

use super::{Context, Exit};
use crate::dice::{self, Ansic, Die, Fraction};

const HELP: &str = "\
Each of two players picks a number from 1 to 6. Of two neighbouring numbers the smaller wins 2 \
francs; of two that are further apart the larger wins 1. A die is `fair` or six weights, each a \
number such as 2, 0.25 or 1/6.

Examples:
  noughts dice versus 0,0,0,0,1,0 fair   what always showing 5 gains against a fair die
  noughts dice unbeatable                the die that no other beats";

#[derive(clap::Args)]
#[command(after_help = HELP, subcommand_value_name = "QUESTION", subcommand_help_heading = "Questions")]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// Print what die A gains from die B in a round, on average
    #[command(after_help = "Example:\n  noughts dice versus 1,2,3,4,5,6 fair")]
    Versus(Pair),
    /// Print the best reply to a die, and what it gains
    #[command(after_help = "Example:\n  noughts dice best fair")]
    Best {
        /// The die to beat: `fair` or six weights, such as 0,1,5,4,5,1
        #[arg(allow_hyphen_values = true)]
        a: Die,
    },
    /// Find the die that no other beats, by linear programming
    ///
    /// Sheet 10's Challenge names an exercise in lecture notes that this project does not have.
    /// This is the natural next question after Assignment 3, not an answer to that exercise.
    #[command(after_help = "Example:\n  noughts dice unbeatable")]
    Unbeatable,
    /// Play rounds with the ansic generator, and compare A's mean gain with the exact one
    #[command(after_help = "Example:\n  noughts dice simulate 0,1,5,4,5,1 fair --rounds 100000")]
    Simulate {
        #[command(flatten)]
        dice: Pair,
        /// How many rounds to play; the generator repeats after 1073741824
        #[arg(
            long,
            value_name = "N",
            default_value_t = 1_000_000,
            allow_negative_numbers = true
        )]
        #[arg(value_parser = value_parser!(u32).range(1..=i64::from(dice::MAX_ROUNDS)))]
        rounds: u32,
        #[command(flatten)]
        seed: Seed,
    },
    /// Print states of the ansic generator, one a line
    #[command(after_help = "Example:\n  noughts dice random --seed 1 --count 3")]
    Random {
        /// How many states to print
        #[arg(long, value_name = "N", default_value_t = 10)]
        count: u64,
        #[command(flatten)]
        seed: Seed,
    },
}

#[derive(clap::Args)]
struct Pair {
    /// The die whose gain is asked for: `fair` or six weights, such as 0,1,5,4,5,1
    #[arg(allow_hyphen_values = true)]
    a: Die,
    /// The opponent's die
    #[arg(allow_hyphen_values = true)]
    b: Die,
}

#[derive(clap::Args)]
struct Seed {
    /// The generator's state before its first step, below 2^31
    #[arg(long, value_name = "S", default_value_t = Ansic::DEFAULT_SEED, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(0..i64::from(Ansic::MODULUS)))]
    seed: u32,
}

pub fn run(args: Args, _: &Context) -> anyhow::Result<Exit> {
    let out = &mut BufWriter::new(io::stdout().lock());
    match args.question {
        Question::Versus(Pair { a, b }) => print_gain(out, "gain per round", &dice::gain(&a, &b)),
        Question::Best { a } => best(out, &a),
        Question::Unbeatable => unbeatable(out),
        Question::Simulate { dice, rounds, seed } => {
            simulate(out, &dice, rounds, Ansic::new(seed.seed))
        }
        Question::Random { count, seed } => {
            let mut generator = Ansic::new(seed.seed);
            (0..count).try_for_each(|_| writeln!(out, "{}", generator.advance()))
        }
    }?;
    out.flush()?;
    Ok(Exit::Success)
}

fn best(out: &mut impl Write, die: &Die) -> io::Result<()> {
    let (faces, gain) = dice::best_replies(die);
    let faces: Vec<String> = faces.iter().map(usize::to_string).collect();
    match faces.as_slice() {
        [face] => writeln!(out, "best reply: always {face}")?,
        _ => writeln!(out, "best reply: any mix of {}", faces.join(", "))?,
    }
    print_gain(out, "gain per round", &gain)
}

fn unbeatable(out: &mut impl Write) -> io::Result<()> {
    let die = dice::unbeatable();
    writeln!(out, "unbeatable die: {die}")?;
    for (face, gain) in (1..).zip(dice::gain_against_faces(&die)) {
        print_gain(out, &format!("gain against {face}"), &gain)?;
    }
    print_gain(out, "gain against fair", &dice::gain(&die, &Die::fair()))
}

fn simulate(
    out: &mut impl Write,
    Pair { a, b }: &Pair,
    rounds: u32,
    generator: Ansic,
) -> io::Result<()> {
    let dice::Estimate {
        total,
        mean,
        margin,
    } = dice::simulate(a, b, rounds, generator);
    writeln!(out, "rounds: {rounds}\ntotal gain: {total}")?;
    write!(out, "mean gain per round: {mean:.6}")?;
    if let Some(margin) = margin {
        write!(
            out,
            " (95% interval {:.6} to {:.6})",
            mean - margin,
            mean + margin
        )?;
    }
    writeln!(out)?;
    print_gain(out, "exact gain per round", &dice::gain(a, b))
}

fn print_gain(out: &mut impl Write, label: &str, gain: &Fraction) -> io::Result<()> {
    match gain.to_f64().filter(|_| !gain.is_integer()) {
        Some(decimal) => writeln!(out, "{label}: {gain} ({decimal:.6})"),
        None => writeln!(out, "{label}: {gain}"),
    }
}
