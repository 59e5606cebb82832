//! `noughts completions` and `noughts man`.

use crate::common::{noughts, ran};

#[test]
fn bash_completes_verbs_options_and_values() {
    let script = ran(noughts().args(["completions", "bash"])).stdout;
    for (words, expected) in [
        ("unb", ""),
        ("sw", "sweep"),
        ("dice unb", "unbeatable"),
        ("dice random --se", "--seed"),
        ("man --format j", "json"),
    ] {
        let ask = format!(
            "{script}\nCOMP_WORDS=(noughts {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _noughts noughts ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo \"${{COMPREPLY[*]}}\""
        );
        let bash = ran(assert_cmd::Command::new("bash").write_stdin(ask));
        assert_eq!(bash.stdout.trim(), expected, "{words}: {}", bash.stderr);
    }
}

#[test]
fn every_shell_gets_a_script_with_the_verbs() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let ran = ran(noughts().args(["completions", shell]));
        assert_eq!(ran.code, Some(0));
        assert!(ran.stdout.contains("unbeatable"), "{shell}");
    }
}
