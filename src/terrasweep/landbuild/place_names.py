"""Names that people search by, and that the sources lack."""

import re
from typing import Final

COUNTRY_NAMES: Final = {
    "ALB": "Shqipëri|Shqipëria",
    "ARE": "Emirates|The UAE",
    "ARM": "Hayastan|Հայաստան",
    "AZE": "Azərbaycan",
    "BEL": "België",
    "BGR": "България",
    "BIH": "Bosnia|Bosna i Hercegovina",
    "BLR": "Беларусь",
    "CHN": "中国|中國|Zhongguo|PRC",
    "COD": "DR Congo|Congo-Kinshasa|Zaire",
    "COG": "Congo-Brazzaville",
    "CZE": "Česká republika|The Czech Republic",
    "DNK": "Danmark",
    "DOM": "The Dominican Republic",
    "EGY": "Misr",
    "EST": "Eesti",
    "ETH": "ኢትዮጵያ",
    "FIN": "Suomi",
    "FRO": "Føroyar",
    "GBR": "Britain|Great Britain|The UK|The United Kingdom",
    "GEO": "Sakartvelo|საქართველო",
    "GRC": "Hellas|Ellada",
    "GRL": "Kalaallit Nunaat",
    "HRV": "Hrvatska",
    "IND": "Bharat",
    "IRL": "Éire|Republic of Ireland",
    "IRN": "Persia",
    "ISL": "Ísland",
    "JPN": "Nihon|Nippon",
    "KAZ": "Qazaqstan|Қазақстан",
    "KHM": "Kampuchea|កម្ពុជា",
    "KOR": "Korea|한국",
    "LKA": "Ceylon",
    "LTU": "Lietuva",
    "LUX": "Lëtzebuerg",
    "LVA": "Latvija",
    "MDV": "The Maldives",
    "MKD": "Macedonia|Македонија|Северна Македонија",
    "MNE": "Crna Gora",
    "MNG": "Монгол Улс",
    "NLD": "Holland|The Netherlands",
    "NOR": "Noreg|Norge",
    "NZL": "Aotearoa",
    "PHL": "Pilipinas|The Philippines",
    "ROU": "România",
    "RUS": "Rossiya",
    "SRB": "Srbija|Србија",
    "SVK": "Slovensko",
    "SVN": "Slovenija",
    "THA": "ประเทศไทย|ไทย",
    "TWN": "台灣|台湾",
    "UKR": "Ukraina",
    "USA": "America|The US|The USA|The United States",
    "UZB": "Ozbekiston",
}
"""By the country's id. Natural Earth translates into 26 languages, which leaves out most countries' own."""

PROVINCE_NAMES: Final = {
    "AU-ACT": "ACT",
    "AU-NSW": "NSW",
    "AU-QLD": "QLD",
    "US-NY": "New York State",
    "US-WA": "Washington State",
}
"""By the province's ISO 3166-2 code."""

REGION_NAMES: Final = {
    "Andalucía": "Andalusia",
    "Apulia": "Apulia|Puglia",
    "Bourgogne-Franche-Comté": "Bourgogne-Franche-Comté|Burgundy",
    "Bretagne": "Brittany|Breizh",
    "Canary Is.": "Canary Islands|Canarias|Islas Canarias",
    "Cataluña": "Catalonia|Catalunya",
    "Corse": "Corsica",
    "Flemish Region": "Flanders|Vlaanderen",
    "Lombardia": "Lombardy",
    "Normandie": "Normandy",
    "País Vasco": "Basque Country|Euskadi",
    "Piemonte": "Piedmont",
    "Sardegna": "Sardinia",
    "Scotland": "Scotland|Alba",
    "Sicily": "Sicily|Sicilia",
    "Toscana": "Tuscany",
    "Valenciana": "Valencian Community|Comunitat Valenciana|Comunidad Valenciana",
    "Wales": "Wales|Cymru",
    "Walloon Region": "Wallonia|Wallonie",
}
"""Of groups of provinces, to which Natural Earth gives one name. The first is the one to show."""

OLD_ZONES: Final = {
    "Africa/Asmera": "Africa/Asmara",
    "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
    "America/Catamarca": "America/Argentina/Catamarca",
    "America/Coral_Harbour": "America/Atikokan",
    "America/Cordoba": "America/Argentina/Cordoba",
    "America/Godthab": "America/Nuuk",
    "America/Indianapolis": "America/Indiana/Indianapolis",
    "America/Jujuy": "America/Argentina/Jujuy",
    "America/Louisville": "America/Kentucky/Louisville",
    "America/Mendoza": "America/Argentina/Mendoza",
    "America/Montreal": "America/Toronto",
    "America/Yellowknife": "America/Edmonton",
    "Asia/Calcutta": "Asia/Kolkata",
    "Asia/Chongqing": "Asia/Shanghai",
    "Asia/Dacca": "Asia/Dhaka",
    "Asia/Istanbul": "Europe/Istanbul",
    "Asia/Katmandu": "Asia/Kathmandu",
    "Asia/Macao": "Asia/Macau",
    "Asia/Rangoon": "Asia/Yangon",
    "Asia/Saigon": "Asia/Ho_Chi_Minh",
    "Asia/Tel_Aviv": "Asia/Jerusalem",
    "Asia/Ulan_Bator": "Asia/Ulaanbaatar",
    "Atlantic/Faeroe": "Atlantic/Faroe",
    "Australia/Canberra": "Australia/Sydney",
    "Europe/Belfast": "Europe/London",
    "Europe/Kiev": "Europe/Kyiv",
    "Europe/Nicosia": "Asia/Nicosia",
    "Europe/Uzhgorod": "Europe/Kyiv",
    "Europe/Zaporozhye": "Europe/Kyiv",
    "Japan": "Asia/Tokyo",
    "Pacific/Ponape": "Pacific/Pohnpei",
    "Pacific/Truk": "Pacific/Chuuk",
    "Singapore": "Asia/Singapore",
    "US/Alaska": "America/Anchorage",
    "US/Arizona": "America/Phoenix",
    "US/Central": "America/Chicago",
    "US/Eastern": "America/New_York",
    "US/Hawaii": "Pacific/Honolulu",
    "US/Mountain": "America/Denver",
    "US/Pacific": "America/Los_Angeles",
}
"""Time zones that browsers still give, and their names in GeoNames."""

_SHORT_WORDS: Final = {"Saint": "St", "Sankt": "St", "Sint": "St", "Sainte": "Ste", "Mount": "Mt", "Fort": "Ft"}
_LONG_WORDS: Final = {"St": "Saint", "Ste": "Sainte", "Mt": "Mount", "Ft": "Fort"}
_WORD_BEFORE_ANOTHER: Final = re.compile(r"(\w+)(?=\.?[ -])")
_TWO_LETTERS: Final = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def respellings(name: str) -> list[str]:
    """The ways to type a name that are more than leaving out its accents, such as "St Gallen" and "Tuebingen"."""
    swapped = _WORD_BEFORE_ANOTHER.sub(
        lambda word: _SHORT_WORDS.get(word[0]) or _LONG_WORDS.get(word[0], word[0]), name
    )
    return [each for each in (swapped, name.lower().translate(_TWO_LETTERS)) if each.lower() != name.lower()]
