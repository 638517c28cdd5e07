// The features that are only mounted where other players show. A private planet never loads them.

export { mount as crowd } from "./crowd/crowd.js";
export { mount as cursors } from "./cursors/cursors.js";
export { mount as leaders } from "./leaders/leaders.js";
export { mount as profile } from "./profile/profile.js";
export { mount as seasons } from "./seasons/seasons.js";
export { mount as territory } from "./territory/territory.js";
