"""The classic game's boards, clocks and logs. Shared test vectors keep `web/classic/rules` the same as this."""
