"""Units and currencies: their spellings, dimensions and conversions."""

import re
from decimal import Decimal
from functools import lru_cache

# dimension -> canonical name -> (size in the dimension's base unit, spellings).
# "_" is a space, and a final "*" also allows a plural "s".
_MEASURES = {
    "time": {
        "ns": ("1e-9", "ns nanosecond*"),
        "µs": ("1e-6", "µs μs microsecond*"),
        "ms": ("0.001", "ms msec* millis millisecond* 毫秒"),
        "s": ("1", "s sec* second* 秒 秒钟"),
        "min": ("60", "min* minute* 分钟"),
        "h": ("3600", "h hr* hour* 小时 个小时"),
        "day": ("86400", "d day* business_day* working_day* calendar_day* 天 个工作日"),
        "week": ("604800", "wk* week* calendar_week* 周 星期 个星期"),
        "month": ("2629800", "mo* mth* month* calendar_month* 个月"),
        "year": ("31557600", "yr* year* calendar_year* 年 岁"),
        "decade": ("315576000", "decade*"),
    },
    "length": {
        "nm": ("1e-9", "nm nanometre* nanometer*"),
        "mm": ("0.001", "mm millimetre* millimeter* 毫米"),
        "cm": ("0.01", "cm centimetre* centimeter* 厘米"),
        "m": ("1", "m metre* meter* 米"),
        "km": ("1000", "km* kilometre* kilometer* 公里 千米"),
        "in": ("0.0254", "inch inches"),
        "ft": ("0.3048", "ft foot feet"),
        "yd": ("0.9144", "yd* yard*"),
        "mi": ("1609.344", "mi mile*"),
    },
    "mass": {
        "µg": ("1e-6", "µg μg mcg microgram*"),
        "mg": ("0.001", "mg milligram* 毫克"),
        "g": ("1", "g gm gram* gramme* 克"),
        "kg": ("1000", "kg* kilo* kilogram* 公斤 千克"),
        "t": ("1000000", "tonne* ton* metric_ton* 吨"),
        "oz": ("28.349523125", "oz ounce*"),
        "lb": ("453.59237", "lb* pound*"),
    },
    "volume": {
        "ml": ("0.001", "ml millilitre* milliliter* 毫升"),
        "cl": ("0.01", "cl"),
        "l": ("1", "l ltr* litre* liter* 升"),
        "m³": ("1000", "m³ m3 cubic_metre* cubic_meter*"),
        "tsp": ("0.00492892159375", "tsp teaspoon*"),
        "tbsp": ("0.01478676478125", "tbsp tablespoon*"),
        "fl oz": ("0.0295735295625", "fl_oz fluid_ounce*"),
        "cup": ("0.2365882365", "cup*"),
        "gal": ("3.785411784", "gal gallon*"),
    },
    "data": {
        "B": ("1", "byte*"),
        "kB": ("1e3", "kb kilobyte*"),
        "MB": ("1e6", "mb megabyte*"),
        "GB": ("1e9", "gb gigabyte*"),
        "TB": ("1e12", "tb terabyte*"),
        "KiB": (str(2**10), "kib kibibyte*"),
        "MiB": (str(2**20), "mib mebibyte*"),
        "GiB": (str(2**30), "gib gi gibibyte*"),
        "TiB": (str(2**40), "tib tebibyte*"),
    },
    "data rate": {
        "kbps": ("1e3", "kbps kbit/s"),
        "Mbps": ("1e6", "mbps mbit/s"),
        "Gbps": ("1e9", "gbps gbit/s"),
    },
    "speed": {
        "km/h": ("1", "km/h kmh kph km_per_hour kilometres_per_hour kilometers_per_hour"),
        "mph": ("1.609344", "mph mile_per_hour miles_per_hour miles_an_hour"),
        "m/s": ("3.6", "m/s metres_per_second meters_per_second"),
        "kn": ("1.852", "knot* kts"),
    },
    "area": {
        "m²": ("1", "m² m2 sqm sq_m square_metre* square_meter* 平方米"),
        "km²": ("1e6", "km² km2 sq_km square_km square_kilometre* square_kilometer* 平方公里"),
        "ft²": ("0.09290304", "ft² ft2 sqft sq_ft square_feet square_foot"),
        "mi²": ("2589988.110336", "mi² sq_mi square_mile*"),
        "ha": ("1e4", "ha hectare*"),
        "acre": ("4046.8564224", "acre*"),
    },
    "energy": {
        "J": ("1", "joule*"),
        "kJ": ("1e3", "kj kilojoule*"),
        "kcal": ("4184", "kcal cal calorie* kilocalorie*"),
        "Wh": ("3600", "wh watt_hour*"),
        "kWh": ("3.6e6", "kwh kilowatt_hour*"),
        "MWh": ("3.6e9", "mwh megawatt_hour*"),
        "GWh": ("3.6e12", "gwh gigawatt_hour*"),
    },
    "power": {
        "W": ("1", "watt*"),
        "kW": ("1e3", "kw kilowatt*"),
        "MW": ("1e6", "mw megawatt*"),
        "hp": ("745.7", "hp horsepower"),
    },
    "frequency": {"Hz": ("1", "hz"), "kHz": ("1e3", "khz"), "MHz": ("1e6", "mhz"), "GHz": ("1e9", "ghz")},
    "percent": {
        "%": ("1", "% percent per_cent pct percentage_point*"),
        "bp": ("0.01", "bps basis_point*"),
    },
    "temperature": {
        "°C": ("1", "°c °_c ℃ celsius centigrade degree_celsius degrees_celsius degrees_c deg_c 摄氏度"),
        "°F": ("1", "°f °_f ℉ fahrenheit degree_fahrenheit degrees_fahrenheit degrees_f deg_f"),
        "K": ("1", "kelvin*"),
        "°": ("1", "° deg degree* 度"),
    },
}

# Codes that are also English words (ALL, TRY, TOP, PEN, CUP) are left out.
_CURRENCY_CODES = (
    "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW "
    "KWD LKR MXN MYR NGN NOK NZD PHP PKR PLN QAR RON RUB SAR SEK SGD THB TWD UAH USD VND ZAR"
)
_CURRENCY_SIGN_LIST = (
    "$=$ US$=USD U.S.$=USD C$=CAD CA$=CAD A$=AUD AU$=AUD NZ$=NZD S$=SGD HK$=HKD NT$=TWD R$=BRL MX$=MXN €=EUR "
    "£=GBP ¥=¥ ₹=INR ₩=KRW ₽=RUB ₺=TRY ₪=ILS ₫=VND ฿=THB ₱=PHP ₦=NGN ₴=UAH RM=MYR RMB=CNY Rs=INR Rp=IDR "
    "kr=kr zł=PLN Kč=CZK"
)
CURRENCY_SIGNS = {code: code for code in _CURRENCY_CODES.split()} | dict(
    pair.split("=") for pair in _CURRENCY_SIGN_LIST.split()
)
"""What may stand before an amount, in the case that it must have."""

_CURRENCY_NAMES = {
    "$": "dollar* buck*",
    "USD": "us_dollar* u.s._dollar* united_states_dollar* american_dollar* 美元",
    "CAD": "canadian_dollar*",
    "AUD": "australian_dollar*",
    "NZD": "new_zealand_dollar*",
    "SGD": "singapore_dollar*",
    "HKD": "hong_kong_dollar* 港元 港币",
    "EUR": "euro* 欧元",
    "GBP": "pound_sterling pounds_sterling british_pound* sterling quid 英镑",
    "JPY": "yen japanese_yen 円 日元",
    "CNY": "yuan renminbi chinese_yuan 元 块 人民币",
    "INR": "rupee* indian_rupee*",
    "CHF": "franc* swiss_franc*",
    "MYR": "ringgit",
    "RUB": "rouble* ruble*",
    "MXN": "mexican_peso*",
    "THB": "baht",
    "PLN": "zloty*",
    "ZAR": "rand",
    "元": "",
    "kr": "krona kronor krone kroner",
    "cent": "cent* ¢ pence",
}

# A sign that several units share stands for any of them.
_FAMILIES = {
    "$": {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP"},
    "¥": {"JPY", "CNY"},
    "元": {"CNY", "TWD", "HKD", "¥"},
    "kr": {"SEK", "NOK", "DKK", "ISK"},
    "°": {"°C", "°F"},
}


def _spellings(listed: str) -> list[str]:
    words = [word.replace("_", " ") for word in listed.split()]
    return [word.rstrip("*") for word in words] + [word[:-1] + "s" for word in words if word.endswith("*")]


_SIZES = {unit: Decimal(size) for units in _MEASURES.values() for unit, (size, _) in units.items()}
_DIMENSIONS = {unit: name for name, units in _MEASURES.items() for unit in units} | dict.fromkeys(
    [*CURRENCY_SIGNS.values(), *_CURRENCY_NAMES], "money"
)
UNIT_SPELLINGS = (
    {sign.lower(): unit for sign, unit in CURRENCY_SIGNS.items()}
    | {word: unit for unit, listed in _CURRENCY_NAMES.items() for word in _spellings(listed)}
    | {
        word: unit
        for units in _MEASURES.values()
        for unit, (_, listed) in units.items()
        for word in _spellings(listed)
    }
)
"""What may stand after an amount, in lower case."""

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+[23²³]?|[A-Z]+(?![a-z])|°[CF]|[0-9]+|[^\x00-\x7f]+|[%$]")
_BRACKETED = re.compile(r"[(\[（]\s*(?:in )?([^()\[\]（）]{1,24})[)\]）]\s*$")
_NAME_ENDINGS = {"c": "°C", "f": "°F", "minor": "cent", "percentage": "%", "perc": "%", "us": "µs", "w": "W"}
# In a name these are a part of a date, a minimum or an ordinary word rather than a unit.
_NOT_UNITS_IN_NAMES = frozenset(
    {"min", "second", "minute", "hour", "day", "week", "month", "year", "degree", "mo", "d", "rm", "rs", "us"}
)


def dimension(unit: str | None) -> str | None:
    """What a canonical unit measures: "money", "time", "length", "percent" and so on."""
    return _DIMENSIONS.get(unit) if unit else None


def same_unit(one: str, other: str) -> bool:
    """Whether two canonical names can mean one unit, as "$" and "USD" can."""
    return one == other or other in _FAMILIES.get(one, ()) or one in _FAMILIES.get(other, ())


def convert(amount: Decimal, from_unit: str | None, to_unit: str | None) -> Decimal | None:
    """The amount in another unit; `None` across dimensions or currencies, or if just one is missing."""
    if from_unit is None or to_unit is None:
        return amount if from_unit == to_unit else None
    if same_unit(from_unit, to_unit):
        return amount
    measured = dimension(from_unit)
    if measured is None or measured != dimension(to_unit):
        return None
    if measured == "money":
        return amount / 100 if from_unit == "cent" else amount * 100 if to_unit == "cent" else None
    if measured == "temperature":
        return _convert_temperature(amount, from_unit, to_unit)
    return amount * _SIZES[from_unit] / _SIZES[to_unit]


def _convert_temperature(amount: Decimal, from_unit: str, to_unit: str) -> Decimal | None:
    freezing = Decimal("273.15")
    celsius = {"°C": amount, "°F": (amount - 32) * 5 / 9, "K": amount - freezing}.get(from_unit)
    if celsius is None:
        return None
    return {"°C": celsius, "°F": celsius * 9 / 5 + 32, "K": celsius + freezing}.get(to_unit)


@lru_cache(maxsize=10_000)
def unit_of_name(name: str) -> str | None:
    """The unit that a field's name gives: "s" for "duration_seconds", "kg" for "Weight (kg)"."""
    name = name[-200:]
    if bracketed := _BRACKETED.search(name):
        inner = bracketed[1].strip().lower()
        if unit := UNIT_SPELLINGS.get(inner) or _NAME_ENDINGS.get(inner):
            return unit
    words = [word.lower() for word in _NAME_WORD.findall(name)]
    for length in (3, 2):
        if unit := UNIT_SPELLINGS.get(" ".join(words[-length:]) if len(words) >= length else ""):
            return unit
    if "per" in words:
        words = words[: words.index("per")]
    if not words:
        return None
    *before, last = words
    if before and last == "min" and {"duration", "time", "wait", "delay", "eta", "runtime"} & set(before):
        return "min"
    if last == "percentage" or (before and last in _NAME_ENDINGS):
        return _NAME_ENDINGS[last]
    # A single letter is a unit only at the end of a longer name.
    places = [last] if before or len(last) > 1 else []
    places += [word for word in before if len(word) > 2 and (word.endswith("s") or not _is_measure(word))]
    for word in places:
        if word not in _NOT_UNITS_IN_NAMES and (unit := UNIT_SPELLINGS.get(word)):
            return unit
    return None


def _is_measure(word: str) -> bool:
    """Measures are often plain nouns ("meter_reading", "foot_traffic"); currencies and percent are not."""
    return dimension(UNIT_SPELLINGS.get(word)) not in ("money", "percent")
