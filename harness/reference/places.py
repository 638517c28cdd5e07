"""The search for places, done by looking at every name of every place."""

import re
import unicodedata


def _words(text):
    return re.findall(
        r"\w+", "".join(c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c))
    )


def _readings(words):
    return [(words[:-count], words[-count:]) for count in range(1, min(len(words), 5))]


def _names(place):
    """Each name as its letters, with its class."""
    words = _words(place.name)
    later = ["".join(words[i:]) for i in range(1, len(words)) if len(words[i]) >= 3]
    classes = {"hint": [*later, *place.hints], "other": place.other_names, "main": [place.name, *place.main_names]}
    return {"".join(_words(name)): kind for kind, names in classes.items() for name in names}


class NaiveSearch:
    def __init__(self, places):
        self.places = dict(enumerate(places, 1))
        self.names = {number: _names(place) for number, place in self.places.items()}

    def _find(self, words, exact, kinds=("main", "other"), within=None):
        text, scores = "".join(words), {}
        for number, names in self.names.items():
            factors = [
                50 if kind == "main" else 1
                for name, kind in names.items()
                if kind in kinds and (name == text if exact else name.startswith(text))
            ]
            if factors and (within is None or self._lies_in(number, within)):
                scores[number] = self.places[number].weight * max(factors)
        return sorted(scores, key=lambda number: (-scores[number], number))

    def _lies_in(self, number, regions):
        parent = self.places[number].parent
        return parent != 0 and (parent in regions or self._lies_in(parent, regions))

    def search(self, query):
        """Returns the places."""
        words, every = _words(" ".join(query.split(",")[:2])), ("main", "other", "hint")
        if not words:
            return []
        readings = _readings(words)
        found = self._find(words, True)
        for head, tail in readings:
            found += self._find(head, True, within=self._find(tail, True))
        found += self._find(words, False, ("main", "hint") if found else every)
        for head, tail in readings:
            regions = self._find(tail, False)
            found = found or self._find(head, True, within=regions) + self._find(head, False, every, regions)
        for head, tail in readings:
            if not found and any(self.places[number].kind != "town" for number in self._find(tail, True)):
                for place, region in _readings(head):
                    found += self._find(place, True, within=self._find(region, True))
        return [self.places[number] for number in dict.fromkeys(found)][:20]
