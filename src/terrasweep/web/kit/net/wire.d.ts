// What travels between the page and the server. Do not edit: `make format` writes it from Python.

export type Action = [op: GameOp, x: number, y: number, ms: number];

/** Who is online, where players last moved and which countries were cleared, each list with the latest first. */
export interface Activity {
  online: number;
  places: Sighting[];
  cleared: Clearing[];
}

/** What a move did. Each result has only some of the other fields. */
export interface Answer {
  result: string;
  cell?: Cell;
  cells?: Cell[];
  mines?: Cell[];
  proof?: Cell[];
  prize?: string;
  forced?: boolean;
  shielded?: boolean;
  player: Standing;
}

export interface Answered {
  type: "answer";
  result: string;
  cell?: Cell;
  cells?: Cell[];
  mines?: Cell[];
  proof?: Cell[];
  prize?: string;
  forced?: boolean;
  shielded?: boolean;
  player: Standing;
  id: string | null;
}

export interface Balance {
  terrains: Terrain[];
  floods_join_below_density: number;
  zeros_a_chest_where_floods_join: number;
  hit_points: number;
  down_seconds: number;
  starting_kits: number;
  shared_starting_kits: number;
  pocket_cells: number;
  fully_paid_flood_cells: number;
  blind_flood_share: number;
  defuse_cells: number;
  chest_xp: number;
  chest_odds: { [key: string]: number };
  country_xp_a_root_cell: number;
  most_country_xp: number;
  country_xp_where_floods_join: number;
  second_level_xp: number;
  level_exponent: number;
  skills: { [key: string]: Skill };
  crews: CrewBalance;
  first_country: FirstCountry;
}

/** `order` lists the cleared districts as they fell, and `first` and `last` are the names of its ends. */
export interface Campaign {
  order: number[];
  first: string | null;
  last: string | null;
  countries: ClearedCountry[];
  days: number;
  crews: CrewFigures | null;
  best_team: string | null;
}

/** What a player has: XP on all worlds together, planets with digging, and finished classic games. */
export interface Career {
  player: Player;
  xp: number;
  planets: number;
  games: number;
  last_planet: Site | null;
  last_season: Site | null;
}

export type Cell = [x: number, y: number];

/** A district's fastest player. */
export interface Champion {
  district: number;
  heart: Cell;
  name: string;
  seconds: number;
}

export type ChunkKey = [x: number, y: number];

export interface Claim {
  code: string;
}

/** A classic game. `elapsed` is there while it is played, and the fields after that once it is over. */
export interface ClassicGame {
  id: string;
  mode: Mode;
  width: number;
  height: number;
  mines: number;
  no_guess: boolean;
  win_by_flags: boolean;
  status: Status;
  cells: number[][];
  race?: RaceTerms;
  elapsed?: number;
  mine_cells?: Cell[];
  bbbv?: number;
  clicks?: number;
  seconds?: number;
  scored?: boolean;
}

export type ClearedCountry = [id: string, turn: number];

export type ClearedDistrict = [id: number, stars: number, x: number, y: number, land_cells: number];

/** A cleared country, with the player who had earned the most there when it was cleared. */
export interface Clearing {
  id: string;
  name: string;
  cleared_at: number;
  leader: string | null;
  leader_id: string | null;
}

/** A country's progress. A seeded planet gives `safe_cells`, and the shared world `expected_safe_cells`. */
export interface CountryRow {
  id: string;
  name: string;
  land_cells: number;
  revealed: number;
  cleared: boolean;
  safe_cells?: number;
  expected_safe_cells?: number;
}

export type Crew = [district: number, x: number, y: number];

export interface CrewBalance {
  ranks: CrewRank[];
  bank_seconds: number;
  knot_cells: number;
}

/** `level` is the highest that a player has reached there, and `cells` are the safe cells that crews opened. */
export interface CrewFigures {
  level: number;
  cells: number;
  knots_untied: number;
}

/** `name` is that of the district, province or country, and `cleared` counts its `districts`. */
export interface CrewGoal {
  extent: Extent;
  district: number;
  name: string;
  cleared: number;
  districts: number;
}

/** What the page starts from. Ticks keep it current. */
export interface CrewPage {
  crews: CrewReport;
  knots: DistrictKnots[];
}

/** All that a planet's crews are and can do, from `level` until the next rank. */
export interface CrewRank {
  level: number;
  crews: number;
  cells_a_second: number;
  abilities: ("boats" | "pairs" | "pockets")[];
}

/** How a planet's crews stand. Their rank in the balance table follows from `level`. */
export interface CrewReport {
  count: number;
  level: number;
  goal: CrewGoal | null;
  working: Crew[];
  knots: number;
  banked_seconds: number;
  waits_for: Obstacle | null;
}

export interface Crowd {
  type: "crowd";
  marks: Mark[];
}

export interface Cursor {
  type: "cursor";
  x: number;
  y: number;
}

/** What anyone may know of today's place, and the asker's streak and game. `grade` runs from 1 on Monday to 7. */
export interface Daily {
  day: string;
  grade: number;
  ends_in: number;
  players: number;
  streak: number;
  game: string | null;
}

export type DistrictKnots = [district: number, cells: Cell[]];

/** All that the page shows of a district. `in_reach` has the stars that are won, or can still be. */
export interface DistrictPage {
  district: DistrictRow;
  heart: Cell;
  chunks: ChunkKey[];
  in_reach: Star[];
  province: Share | null;
  country: Share | null;
  world: Share;
  next: NextDistrict | null;
}

export interface DistrictRace {
  place: RacePlace;
  leaders: Record[];
}

/** A district and its progress. Only a seeded planet gives `safe_cells` and `stars`, and a season `holder`. */
export interface DistrictRow {
  id: number;
  name: string;
  province: string | null;
  country: string | null;
  box: Rect;
  land_cells: number;
  revealed: number;
  cleared: boolean;
  safe_cells?: number;
  stars?: Star[];
  expected_safe_cells?: number;
  holder?: Holder | null;
}

export type Extent = "country" | "district" | "everything" | "province";

export interface Failure {
  error: string;
}

export interface FirstCell {
  x: number;
  y: number;
}

/** Which countries suit a newcomer's first goal: one should fit a sitting, and need few blind digs. */
export interface FirstCountry {
  least_cells: number;
  most_cells: number;
  most_pieces: number;
}

export interface GameChanged {
  type: "game";
  id: string | null;
  game: ClassicGame;
}

export interface GameMove {
  op: GameOp;
  x: number;
  y: number;
  id?: string | null;
}

export type GameOp = "chord" | "flag" | "reveal";

/** Where a world's unchanging files are, if its map has them. An entry's name goes after each address. */
export interface GeographyAddresses {
  relief: string | null;
  labels: string | null;
  districts: string | null;
  district_count: number;
  has_towns: boolean;
  own?: OwnMap;
}

/** What a transfer code would do: the player that it brings, and the one that it replaces. */
export interface Handover {
  arriving: Career;
  leaving: Career | null;
}

/** Shows that a silent socket is alive, as a page cannot see the protocol's own pings. */
export interface Heartbeat {
  type: "heartbeat";
}

export interface Hello {
  type: "hello";
  world: Summary;
  can_play: boolean;
  player: Standing | null;
  now: number;
  online: number;
  player_id: string | null;
  name?: string;
  is_guest?: boolean;
}

/** Who holds a cleared district, and the name of the team that it counts for. */
export interface Holder {
  name: string;
  team: string | null;
}

/** A district with its holder, for the page. `team` and `colour` are null if it counts for no team. */
export interface Holding {
  district: number;
  player_id: string;
  name: string;
  team: string | null;
  colour: number | null;
}

/** Whoever has the code may join the planet, until `expires_at`. */
export interface Invitation {
  code: string;
  expires_at: number;
}

export interface Join {
  code: string;
}

/** A planet where a player is a guest. `owner` is a name, or null while that player is banned. */
export interface Joined {
  id: string;
  owner: string | null;
  revealed: number;
  played_at: number;
}

export interface Knot {
  cell: Cell;
  district: number;
}

export interface Leader {
  id: string;
  name: string;
  xp: number;
}

/** One of a player's planets. */
export interface Listing {
  id: string;
  seed: number;
  density: number | null;
  revealed: number;
  played_at: number;
}

export interface Log {
  status: "lost" | "won";
  actions: Action[];
}

export type Mark = [player_id: string, name: string, x: number, y: number, what: string];

/** A team as its members see it. `districts_left` is how many more the player can take for it today. */
export interface Membership {
  id: string;
  name: string;
  colour: number;
  members: number;
  code: string;
  districts_left: number;
}

export type Mode = "instant" | "ranked";

export interface Move {
  op: Op;
  x: number;
  y: number;
  id?: string;
  first?: boolean;
  goal?: Extent;
}

export interface MoveMessage {
  type: "move";
  op: Op;
  x: number;
  y: number;
  id?: string;
  first?: boolean;
  goal?: Extent;
}

export interface NewName {
  name: string;
}

export interface NewPlayer {
  name?: string | null;
}

export interface NewRace {
  district: number;
}

export interface NewWorld {
  seed?: number | null;
  density?: number | null;
}

export interface NextDistrict {
  id: number;
  name: string;
  heart: Cell;
}

export type Obstacle = "boats" | "knots" | "player";

export type Op = "chord" | "defuse" | "dispatch" | "drop" | "flag" | "insight" | "land" | "pulse" | "recall" | "reveal" | "shield" | "sweep";

export interface Outcome {
  result: string;
  cell?: Cell;
  cells?: Cell[];
  mines?: Cell[];
  proof?: Cell[];
  prize?: string;
  forced?: boolean;
  shielded?: boolean;
}

/** Where a country lies: the x, y, width and height of its largest piece, and a cell well inside that. */
export interface Outline {
  id: string;
  pieces: number;
  box: [number, number, number, number];
  heart: Cell;
}

/** What the page says of a map that it does not call Earth. The title and the credit may be empty. */
export interface OwnMap {
  title: string;
  credit: string;
  has_regions: boolean;
}

/** Those who may dig a planet: its owner, and then its guests as they joined. Only the owner gets `invitation`. */
export interface People {
  people: Person[];
  most: number;
  invitation: Invitation | null;
}

export type Period = "season" | "today";

/** A planet's owner or one of its guests. `cell` is where they last played or pointed, if the server saw it. */
export interface Person {
  id: string;
  name: string;
  is_owner: boolean;
  level: number;
  xp: number;
  is_online: boolean;
  cell: Cell | null;
}

/** `cell` is land of the `country`, which is null for a few islets. A town also has its `province`, if it lies in one, and a larger place has its `box`. */
export interface Place {
  name: string;
  kind: PlaceKind;
  country: string | null;
  cell: Cell;
  province?: string;
  box?: [number, number, number, number];
}

export type PlaceKind = "country" | "province" | "town";

/** Where a grid's edges lie on Earth, in degrees. `east` is past 180 for a grid that crosses the date line. */
export interface Placement {
  west: number;
  south: number;
  east: number;
  north: number;
}

export interface Player {
  id: string;
  name: string;
}

export interface PlayerChanged {
  type: "player";
  player: Standing;
}

export interface Preset {
  name: string;
  width: number;
  height: number;
  mines: number;
  least_bbbv: number;
}

/** The district whose shape a race has. `cell`, `lat` and `lon` are its town's, or else well inside it. */
export interface RacePlace {
  district: number;
  name: string;
  province: string | null;
  country: string | null;
  cell: Cell;
  lat: number;
  lon: number;
}

/** How a race went. `place` and `leaders` are null for an asker who may not see that day's board yet. The fields from `day` on are null but for a daily, and `rank` also if the time does not count. */
export interface RaceResult {
  name: string;
  seconds: number;
  blasts: number;
  place: RacePlace | null;
  leaders: Record[] | null;
  day: string | null;
  rank: number | null;
  players: number | null;
  streak: number | null;
  spread: Spread | null;
}

/** What makes a game a race. Only a daily has a `day`, and its `place` is null until the game is over. */
export interface RaceTerms {
  day: string | null;
  place: RacePlace | null;
  opening: Cell;
  blasts: number;
}

/** A player's place among the `players` of one leaderboard. It takes 1 XP to have one. */
export interface Rank {
  rank: number | null;
  xp: number;
  players: number;
}

/** A team with the `districts` that it holds in a season, and the `people` who live in them. */
export interface RankedTeam {
  id: string;
  name: string;
  colour: number;
  members: number;
  people: number;
  districts: number;
}

/** A player's best win on one kind of board. */
export interface Record {
  name: string;
  seconds: number;
  game: string;
  player_id: string;
  bbbv: number;
  clicks: number;
}

export type Rect = [x: number, y: number, w: number, h: number];

export interface Refused {
  type: "error";
  id: string | null;
  status: number;
  error: string;
  retry_after: number | null;
}

/** The socket's own player has a new name. */
export interface Renamed {
  type: "renamed";
  name: string;
}

export interface Replay {
  game: ClassicGame;
  name: string;
  actions: Action[];
}

export interface Rules {
  presets: Preset[];
  least_bbbv: number;
  least_side: number;
  most_side: number;
  most_actions: number;
  score_start: number;
  score_a_mine: number;
  score_a_second: number;
  blast_seconds: number;
}

export interface Season {
  id: string;
  season: number;
  started_at: number;
  ended_at: number | null;
  revealed: number;
}

/** A classic board's size and options. Mines run from 1 to the number of cells less 9. */
export interface Setup {
  width: number;
  height: number;
  mines: number;
  no_guess?: boolean;
  win_by_flags?: boolean;
}

/** How many of a larger place's districts are cleared. */
export interface Share {
  cleared: number;
  districts: number;
}

/** A player's latest move. */
export interface Sighting {
  cell: Cell;
  name: string;
  played_at: number;
  player_id: string;
}

export interface SignedIn {
  id: string;
  name: string;
  token: string;
}

/** Where a player has dug. The cell is a planet's first dig, or their latest move in a season that still has it. */
export interface Site {
  world: string;
  season: number | null;
  cell: Cell | null;
}

export interface Skill {
  level: number;
  shared_level: number;
  cooldown_seconds: number;
  radius: number;
  shows_seconds: number;
}

export type SkillName = "drop" | "insight" | "pulse" | "shield" | "sweep";

/** How many players finished in each `step` of seconds, from 0. The last count has all who were slower too. */
export interface Spread {
  step: number;
  counts: number[];
}

/** A player on one world. Times are the server's, in seconds since 1970. */
export interface Standing {
  hp: number;
  xp: number;
  level: number;
  kits: number;
  level_xp: number;
  next_level_xp: number;
  shielded: boolean;
  down_until: number | null;
  ready_at: { [key: string]: number };
  landed: boolean;
  crews: number;
}

export type Star = "by_hand" | "cleared" | "no_blast";

export type Status = "lost" | "playing" | "ready" | "won";

/** A world. The shared one has a season and no seed, and its `mines` is only what is to be expected. */
export interface Summary {
  id: string;
  width: number;
  height: number;
  land_cells: number;
  seed: number | null;
  density: number | null;
  season: number | null;
  version: number;
  mines: number;
  revealed: number;
  flagged: number;
  defused: number;
  exploded: number;
  flooding: boolean;
  placement?: Placement;
}

/** `colour` is a number from 0 to 11. */
export interface Team {
  id: string;
  name: string;
  colour: number;
  members: number;
}

export interface Terrain {
  id: string;
  name: string;
  density: number;
  pay: number;
  flag_pay: number;
  zeros_a_chest: number;
}

/** What has changed in a world. `changed` are tiles of `level`, which is 0 unless there would be too many. */
export interface Tick {
  type: "tick";
  world: Summary;
  changed: ChunkKey[];
  level: number;
  countries: CountryRow[];
  online: number;
  names_changed?: boolean;
  districts?: ClearedDistrict[];
  crews?: CrewReport;
  knots?: DistrictKnots[];
}

export interface Ticket {
  id: string;
  seed: string;
}

/** A world's tiles, as TileJSON 3.0.0. `center` is the land's middle longitude and latitude, and a zoom for it. */
export interface TileJson {
  tilejson: "3.0.0";
  name: string;
  attribution: string;
  scheme: "xyz";
  tiles: string[];
  minzoom: number;
  maxzoom: number;
  bounds: number[];
  center: number[];
}

/** A code that signs one more device in as the same player, once. */
export interface Transfer {
  code: string;
  expires_at: number;
}

export interface Visitor {
  player: Player | null;
  planets: Listing[];
  joined: Joined[];
}

export interface Watch {
  type: "watch";
  chunks: ChunkKey[];
}

/** The x, y and version of each chunk that a `watch` added. */
export interface Watching {
  type: "watching";
  chunks: [number, number, number][];
}
