package dev.antiphon.talker.reading;

import java.util.Map;

/** The names of units of measure. */
final class Units {
    /** The singular, and after a comma the plural if an s does not make it. */
    private static final Map<String, String> NAMES = Syntax.table("""
            %=percent,percent; ‰=per mille,per mille; °=degree; bps=bit per second,bits per second
            °C|° C|℃=degree Celsius,degrees Celsius; °F|° F|℉=degree Fahrenheit,degrees Fahrenheit
            °N|° N=degree north,degrees north; °S|° S=degree south,degrees south
            °E|° E=degree east,degrees east; °W|° W=degree west,degrees west
            nm=nanometer; μm|um=micrometer; mm=millimeter; cm=centimeter; m=meter; km|Km|KM|kms=kilometer
            in=inch,inches; ft=foot,feet; yd|yds=yard; mi=mile; ha=hectare; AU=astronomical unit; px=pixel
            sq ft|sq. ft|sqft=square foot,square feet; sq m|sqm=square meter; sq km=square kilometer
            sq mi|sq. mi=square mile; sq in|sq. in=square inch,square inches; cu ft|cu. ft=cubic foot,cubic feet
            μg|mcg=microgram; mg=milligram; g=gram; kg|Kg|KG|kgs=kilogram; lb|lbs=pound; oz=ounce; mol=mole
            mmol=millimole; ml|mL=milliliter; cl|cL=centiliter; dl|dL=deciliter; l|L=liter; gal=gallon; qt=quart
            fl oz|fl. oz=fluid ounce; tsp=teaspoon; tbsp|Tbsp=tablespoon; cc=CC,CC; IU=international unit
            ns=nanosecond; μs=microsecond; ms=millisecond; s|sec|secs=second; min|mins=minute; h|hr|hrs=hour
            wk|wks=week; mo|mos=month; yr|yrs=year; pts=point
            mph|MPH=mile per hour,miles per hour; kph|kmh=kilometer per hour,kilometers per hour; kn|kts=knot
            mpg|MPG=mile per gallon,miles per gallon; rpm|RPM=RPM,RPM; bpm|BPM=beat per minute,beats per minute
            fps|FPS=frame per second,frames per second; ppm=part per million,parts per million; dpi=DPI,DPI
            Hz|hz=hertz,hertz; kHz|khz|KHz=kilohertz,kilohertz; MHz|mhz|Mhz=megahertz,megahertz
            GHz|ghz|Ghz=gigahertz,gigahertz; dB=decibel; hp=horsepower,horsepower
            kB|KB|kb=kilobyte; MB|mb=megabyte; GB|gb=gigabyte; TB|tb=terabyte; PB=petabyte; Mb=megabit; Gb=gigabit
            KiB=kibibyte; MiB=mebibyte; GiB=gibibyte; TiB=tebibyte; MP=megapixel
            kbps|Kbps=kilobit per second,kilobits per second; Mbps|mbps=megabit per second,megabits per second
            Gbps|gbps=gigabit per second,gigabits per second
            mW=milliwatt; W=watt; kW|kw=kilowatt; MW=megawatt; GW=gigawatt; Wh=watt hour; kWh|kwh=kilowatt hour
            MWh=megawatt hour; GWh=gigawatt hour; TWh=terawatt hour; mV=millivolt; V=volt; kV=kilovolt; mA=milliamp
            mAh=milliamp hour; Ah=amp hour; Ω=ohm; kΩ=kilohm; μF=microfarad; eV=electron volt
            J=joule; kJ=kilojoule; MJ=megajoule; cal=calorie; kcal=kilocalorie; N=newton; kN=kilonewton
            Nm=newton meter; Pa=pascal; hPa=hectopascal; kPa=kilopascal; MPa=megapascal; atm=atmosphere; psi=PSI,PSI
            mmHg=millimeter of mercury,millimeters of mercury
            """);

    private static final String LENGTH = "(?:[mck]?m|ft|in|yd|mi)";

    /** Matches what {@link #name} takes. */
    static final String PATTERN = "(?:" + LENGTH + "\\^?[23²³]|" + Syntax.anyOf(NAMES.keySet()) + ")";

    private Units() {}

    static String name(String unit, boolean plural) {
        if (!NAMES.containsKey(unit)) {
            return (unit.matches(".*[2²]") ? "square " : "cubic ") + name(unit.replaceAll("[\\^23²³]", ""), plural);
        }
        String[] forms = NAMES.getOrDefault(unit, unit).split(",", -1);
        if (!plural) {
            return forms[0];
        }
        return forms.length > 1 ? forms[1] : forms[0] + "s";
    }

    /** What is said for a slash and {@code word}, which need not be a unit. */
    static String per(String word) {
        return "per "
                + switch (word) {
                    case "d" -> "day";
                    case "y" -> "year";
                    case "s²", "s2", "s^2" -> "second squared";
                    default ->
                        NAMES.containsKey(word) || word.matches(LENGTH + "\\^?[23²³]") ? name(word, false) : word;
                };
    }
}
