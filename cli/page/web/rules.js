// The rules in use. One may be set for both sides, by side, or by another that stands for it, as `sixth` does for `faces`.

import { address, change } from "./address.js";

const SIDES = ["a", "b"];

/** The names in the address that decide the same thing as this setting. */
export function keysOf(game, name) {
  const real = game.settings.find((each) => each.name === name)?.standsFor?.name ?? name;
  const standIns = game.settings.filter(({ standsFor }) => standsFor?.name === real).map((each) => each.name);
  return [real, ...SIDES.map((side) => `${real}-${side}`), ...standIns].map((each) => `rule.${each}`);
}

export function cleared(keys) {
  return Object.fromEntries(keys.map((key) => [key, null]));
}

/** The value that a side plays by. One that stands for another is `other` if none of its values does. */
export function valueInUse(game, { name, values, standsFor }, side = "a") {
  if (standsFor) {
    const real = game.settings.find((each) => each.name === standsFor.name);
    const fits = (value) => SIDES.every((each) => valueInUse(game, real, each) === standsFor.values[value]);
    return values.find(fits) ?? "other";
  }
  const standIns = game.settings.filter((each) => each.standsFor?.name === name);
  const implied = standIns.map((each) => each.standsFor.values[address()[`rule.${each.name}`]]).find(Boolean);
  return address()[`rule.${name}-${side}`] ?? address()[`rule.${name}`] ?? implied ?? values[0];
}

export function isSplit({ name }) {
  return SIDES.some((side) => `rule.${name}-${side}` in address());
}

export function isChanged(game, setting) {
  return !setting.standsFor && SIDES.some((side) => valueInUse(game, setting, side) !== setting.values[0]);
}

/** Gives a rule one value, or else a value for each side. */
export function setRule(game, { name, values }, ...given) {
  const keys = given.length > 1 ? SIDES.map((side) => `rule.${name}-${side}`) : [`rule.${name}`];
  const own = given.length === 1 && given[0] === values[0] ? [] : keys.map((key, i) => [key, given[i]]);
  change({ ...cleared(keysOf(game, name)), ...Object.fromEntries(own), moves: null });
}

export function rulesInForce(leftOut = []) {
  const isWanted = (name) => name.startsWith("rule.") && !leftOut.includes(name);
  return Object.fromEntries(Object.entries(address()).filter(([name]) => isWanted(name)));
}
