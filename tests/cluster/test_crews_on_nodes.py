from harness.cluster import cluster_on, through
from harness.crew_servers import crews_of, hear_crews_dig, planet_with_a_crew, write_crew_land
from harness.crews import WEST
from harness.live import live
from terrasweep import codes

WHOLE = (0, 0, 512, 256)


def test_crews_work_for_a_player_on_another_node_and_go_on_when_their_owner_is_killed(postgres, nats, tmp_path):
    land = write_crew_land(tmp_path / "land")
    with cluster_on(postgres, nats, postgres.new_database(), tmp_path, "--land", land) as cluster:
        planet = planet_with_a_crew(cluster.nodes[0])
        owner, other = cluster.owner_and_other()
        planet = through(other, planet)
        with live(planet.client, planet.id) as socket:
            assert socket.hello["player"]["crews"] == 1
            assert socket.move("dispatch", *WEST, goal="everything")["result"] == "dispatched"
            hear_crews_dig(socket, planet)
            assert crews_of(planet)["crews"]["goal"]["extent"] == "everything"
            seen = planet.cells(*WHOLE)
            owner.kill()
            hear_crews_dig(socket, planet)
            assert other.metric("owned_worlds") == 1
        assert (planet.cells(*WHOLE) == seen)[seen != codes.HIDDEN].all()
        assert crews_of(planet)["crews"]["goal"]["extent"] == "everything"
