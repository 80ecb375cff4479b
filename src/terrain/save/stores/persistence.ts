// Asks the browser not to evict the site's storage. Firefox puts the question to the player, so the moment matters.

export class Persistence {
  readonly answer: Promise<boolean>;
  private settle: (isPersistent: boolean) => void = () => {};
  private isSettled = false;

  constructor(private readonly mayAsk: boolean) {
    this.answer = new Promise((resolve) => {
      this.settle = resolve;
    });
  }

  /** Finds the answer without asking, if it is yes already or there will be no question. */
  async check(): Promise<void> {
    const storage = globalThis.navigator?.storage;
    const isPersistent = (await storage?.persisted?.().catch(() => false)) ?? false;
    // A worker cannot ask.
    if (!isPersistent && this.isToAsk) return;
    this.isSettled = true;
    this.settle(isPersistent);
  }

  /** Asks once, and not before the player has used the page. */
  ask(): void {
    if (this.isSettled || !this.isToAsk || navigator.userActivation?.hasBeenActive === false) return;
    this.isSettled = true;
    navigator.storage.persist().then(this.settle, () => this.settle(false));
  }

  private get isToAsk(): boolean {
    return this.mayAsk && typeof globalThis.navigator?.storage?.persist === 'function';
  }
}
