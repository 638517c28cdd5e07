"""Finding a limit without timing anything."""

from harness.answers import assert_refused


def allowed_before_429(request, most=150):
    """Calls `request` with 0, 1, 2 and so on. A bucket refills meanwhile, so this is at least its burst."""
    for number in range(most):
        if (response := request(number)).status_code == 429:
            assert_refused(response, 429)
            assert int(response.headers["retry-after"]) >= 1
            return number
        assert response.status_code < 500
    raise AssertionError(f"none of {most} requests was refused")
