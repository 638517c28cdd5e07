"""An option that is given twice combines or is refused, in every command."""

import pytest
import typer

from terrasweep import cli

GROUP = typer.main.get_command(cli.app)


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit, match="1"):
        cli.main(list(arguments))
    return capsys.readouterr().err


@pytest.mark.parametrize("name", GROUP.commands)
def test_every_option_of_one_value_is_refused_the_second_time(capsys, monkeypatch, name):
    monkeypatch.setattr(cli, "app", GROUP)
    flags = [each.opts[0] for each in GROUP.commands[name].params if each.opts[0].startswith("--")]
    single = [
        each.opts[0]
        for each in GROUP.commands[name].params
        if each.opts[0] in flags and not (each.multiple or each.is_flag)
    ]
    assert single
    for flag in single:
        assert refusal(capsys, name, flag, "a", f"{flag}=b") == f"Give {flag} only once: it takes one value.\n"


def test_a_limit_is_given_once(capsys):
    assert "message_bytes only once" in refusal(
        capsys, "serve", "--limit", "message_bytes=9", "--limit=message_bytes=8"
    )


def test_an_option_overrules_its_variable_and_a_value_may_look_like_an_option(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("TERRASWEEP_LAND", "other")
    monkeypatch.chdir(tmp_path)
    assert refusal(capsys, "new-season", "--land", "--land").startswith("Cannot read --land")
