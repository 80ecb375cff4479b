// Changes properties of the game's objects, such as its renderer and scene, and puts them back.
interface Claim {
  readonly owner: Overrides;
  value: unknown;
}

/** A property's own value, and the claims on it from the oldest on. Two landscapes overlap when one replaces another. */
interface Property {
  own: unknown;
  readonly claims: Claim[];
}

const propertiesOf = new WeakMap<object, Map<PropertyKey, Property>>();

export class Overrides {
  private readonly undoes: (() => void)[] = [];

  /** The value that the game last gave a property, whether or not it is overridden. */
  static ownValue<Target extends object, Key extends keyof Target>(target: Target, key: Key): Target[Key] {
    const property = propertiesOf.get(target)?.get(key);
    const isOverridden = property?.claims.some(({ value }) => value === target[key]);
    return isOverridden ? (property?.own as Target[Key]) : target[key];
  }

  set<Target extends object, Key extends keyof Target>(target: Target, key: Key, value: Target[Key]): void {
    const properties = propertiesOf.get(target) ?? new Map<PropertyKey, Property>();
    const property = properties.get(key) ?? { own: undefined, claims: [] };
    property.own = Overrides.ownValue(target, key);
    propertiesOf.set(target, properties.set(key, property));
    const { claims } = property;
    const claim = claims.find(({ owner }) => owner === this) ?? { owner: this, value };
    target[key] = claim.value = value;
    if (claims.includes(claim)) return;
    claims.push(claim);
    this.undoes.push(() => {
      claims.splice(claims.indexOf(claim), 1);
      // A value that the game has set since then stays.
      if (target[key] === claim.value)
        target[key] = (claims.length > 0 ? claims.at(-1)?.value : property.own) as Target[Key];
      if (claims.length === 0) properties.delete(key);
    });
  }

  restore(): void {
    for (const undo of this.undoes.splice(0)) undo();
  }
}
