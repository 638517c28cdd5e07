from concurrent.futures import ThreadPoolExecutor

import numpy as np

from harness.answers import assert_refused
from harness.cluster import cluster_on
from harness.previews import at, picture_of, tags_of
from harness.races import Racer
from harness.server import SAHARA
from terrasweep.codes import HIDDEN
from terrasweep.solver.odds import mine_odds


def test_two_nodes_give_one_daily_and_games_and_previews_outlive_the_one_that_is_killed(postgres, nats, tmp_path):
    with cluster_on(postgres, nats, postgres.new_database(), tmp_path) as cluster, ThreadPoolExecutor() as threads:
        doomed, other = cluster.nodes
        ada, bob = threads.map(lambda node: Racer(node, mines=False), cluster.nodes)
        assert ada.game["cells"] == bob.game["cells"]

        def open_what_is_proven():
            odds = mine_odds(np.array(ada.game["cells"], np.uint8), ada.game["mines"])
            for y, x in np.argwhere(odds == 0).tolist():
                if ada.game["cells"][y][x] == HIDDEN:
                    ada.move("reveal", x, y)
            return 0 in odds

        planet = doomed.planet(seed=7)
        link = f"/?world={planet.id}{at(24, *SAHARA)}"
        planet.move("reveal", *SAHARA)
        planet.settled()
        picture = picture_of(doomed.client(), link)
        open_what_is_proven()
        doomed.kill()
        ada.client.base_url = other.url
        assert ada.client.post("/api/daily").json()["cells"] == ada.game["cells"] != bob.game["cells"]
        while open_what_is_proven():
            pass
        assert ada.result().items() >= {"blasts": 0, "rank": 1, "players": 1, "streak": 1}.items()
        assert_refused(bob.client.get(ada.path), 403)
        assert np.array_equal(picture_of(other.client(), link), picture)
        assert "cleared the daily place" in tags_of(other.client(), f"/daily?challenge={ada.game['id']}")["title"]
