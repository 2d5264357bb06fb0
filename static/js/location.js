// Where "here" is: fixed by a kiosk's address (?lat=...&lon=...), or shared by the visitor.

const EARTH_RADIUS = 6371; // km

export function kioskLocation() {
  const query = new URLSearchParams(location.search);
  const [lat, lon] = ["lat", "lon"].map((name) => Number(query.get(name) || NaN));
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? { lat, lon } : null;
}

export function visitorLocation() {
  return new Promise((resolve, reject) => {
    const found = ({ coords }) => resolve({ lat: coords.latitude, lon: coords.longitude });
    navigator.geolocation.getCurrentPosition(found, reject, { timeout: 10_000, maximumAge: 60_000 });
  });
}

export function distanceBetween(from, to) {
  const radians = Math.PI / 180;
  const haversine = (degrees) => Math.sin((degrees * radians) / 2) ** 2;
  const across = Math.cos(from.lat * radians) * Math.cos(to.lat * radians) * haversine(to.lon - from.lon);
  const km = 2 * EARTH_RADIUS * Math.asin(Math.sqrt(haversine(to.lat - from.lat) + across));
  return km < 0.995 ? `${Math.round(km * 100) * 10} m` : `${km.toFixed(km < 10 ? 1 : 0)} km`;
}
