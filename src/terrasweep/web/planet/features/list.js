// The features of every planet. None may count on being mounted before another.

export { mount as bookmark } from "./bookmark/bookmark.js";
export { mount as brand } from "./brand/brand.js";
export { mount as celebration } from "./celebration/celebration.js";
export { mount as coach } from "./coach/coach.js";
export { mount as connection } from "./connection/connection.js";
export { mount as counts } from "./counts/counts.js";
export { mount as credit } from "./credit/credit.js";
export { mount as crews } from "./crews/crews.js";
export { mount as ending } from "./ending/ending.js";
export { mount as feedback } from "./feedback/feedback.js";
export { mount as goal } from "./goal/goal.js";
export { mount as help } from "./help/help.js";
export { mount as labels } from "./labels/labels.js";
export { mount as minimap } from "./minimap/minimap.js";
export { mount as narrator } from "./narrator/narrator.js";
export { mount as planets } from "./planets/planets.js";
export { mount as races } from "./races/races.js";
export { mount as search } from "./search/search.js";
export { mount as share } from "./share/share.js";
export { mount as sound } from "./sound/sound.js";
export { mount as switch } from "./switch/switch.js";
export { mount as tools } from "./tools/tools.js";
export { mount as vitals } from "./vitals/vitals.js";
export { mount as welcome } from "./welcome/welcome.js";
export { mount as whereabouts } from "./whereabouts/whereabouts.js";
export { mount as zoom } from "./zoom/zoom.js";
