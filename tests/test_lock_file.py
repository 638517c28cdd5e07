"""Holds constraints.txt, which `make` installs from, to pyproject.toml."""

import tomllib
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
SYSTEMS = [("linux", "x86_64"), ("linux", "aarch64"), ("darwin", "arm64"), ("darwin", "x86_64"), ("win32", "AMD64")]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ASKED = [Requirement(each) for each in chain(PROJECT["dependencies"], *PROJECT["optional-dependencies"].values())]
LOCKED = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize(("system", "machine"), SYSTEMS)
def test_every_requirement_has_one_pin_that_satisfies_it(system, machine, python):
    def applies(requirement):
        versions = {"python_version": python, "python_full_version": f"{python}.0"}
        there = versions | {"sys_platform": system, "platform_machine": machine}
        return not requirement.marker or requirement.marker.evaluate(there)

    pins = list(filter(applies, map(Requirement, LOCKED)))
    for asked in filter(applies, ASKED):
        if asked.name == "rasterio":  # The Makefile says why it has none.
            continue
        pinned = [each.version for pin in pins if pin.name == canonicalize_name(asked.name) for each in pin.specifier]
        fits = [asked.specifier.contains(version, prereleases=True) for version in pinned]
        assert fits == [True], f"constraints.txt has {pinned} for {asked}: run make lock"


def test_each_line_is_an_exact_version_and_names_no_host_or_path():
    for pin in map(Requirement, LOCKED):
        assert [each.operator for each in pin.specifier] == ["=="], pin
