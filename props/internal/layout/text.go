package layout

import (
	"encoding"
	"fmt"
	"math/big"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Print calls the String method of a copy of v, since it may fill a cache.
func Print(v reflect.Value) string {
	copied := reflect.New(v.Type())
	copied.Elem().Set(Open(v))
	return copied.Interface().(fmt.Stringer).String()
}

// Text writes a [Textual], [Big] or [Quantity] value so that [SetText] restores it.
func Text(v reflect.Value) string {
	switch p := pointerTo(v).(type) {
	case quantity:
		return quantityText(v)
	case *time.Time:
		return timeText(*p)
	case *time.Location:
		return zoneText(time.Unix(0, 0).In(p))
	case *big.Float:
		return fmt.Sprintf("%s in %d bits", p.Text('g', -1), p.Prec())
	case *netip.Addr:
		return string(p.AppendTo(nil))
	}
	return Print(v)
}

// SetText is the inverse of [Text].
func SetText(v reflect.Value, text string) (err error) {
	switch p := pointerTo(v).(type) {
	case quantity:
		return setQuantity(v, text)
	case *time.Time:
		*p, err = parseTime(text)
	case *time.Location:
		var zone *time.Location
		if zone, err = parseZone(text); err == nil {
			_ = zone.String() // loads the local zone, which its copy could not do
			*p = *zone
		}
	case *big.Float:
		var precision uint16
		if _, err = fmt.Sscanf(text, "%s in %d bits", &text, &precision); err == nil {
			_, _, err = p.SetPrec(uint(precision)).Parse(text, 10)
		}
	case encoding.TextUnmarshaler:
		return p.UnmarshalText([]byte(text))
	}
	return err
}

// unixTime is for the years that RFC 3339 cannot write.
const unixTime = "unix:%d:%d"

// timeText gives the instant in UTC, and then the zone if that is another.
func timeText(t time.Time) string {
	text, err := t.UTC().MarshalText()
	if err != nil {
		text = fmt.Appendf(nil, unixTime, t.Unix(), t.Nanosecond())
	}
	if t.Location() == time.UTC {
		return string(text)
	}
	return string(text) + " in " + zoneText(t)
}

func parseTime(text string) (time.Time, error) {
	instant, zoneName, _ := strings.Cut(text, " in ")
	zone, err := parseZone(zoneName)
	if err != nil {
		return time.Time{}, err
	}
	var seconds, nanoseconds int64
	if _, err := fmt.Sscanf(instant, unixTime, &seconds, &nanoseconds); err == nil {
		return time.Unix(seconds, nanoseconds).In(zone), nil
	}
	t, err := time.Parse(time.RFC3339Nano, instant)
	return t.In(zone), err
}

// zoneText gives the name of t's zone, and its offset in seconds if the name does not tell it.
func zoneText(t time.Time) string {
	name := t.Location().String()
	_, offset := t.Zone()
	if zone, err := time.LoadLocation(name); err == nil && zone.String() == name {
		if _, named := t.In(zone).Zone(); named == offset {
			return name
		}
	}
	return fmt.Sprintf("%+d@%s", offset, name)
}

func parseZone(text string) (*time.Location, error) {
	seconds, name, fixed := strings.Cut(text, "@")
	if !fixed {
		return time.LoadLocation(text)
	}
	offset, err := strconv.Atoi(seconds)
	return time.FixedZone(name, offset), err
}
