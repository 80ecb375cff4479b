// A socket for karst inside a Colyseus connection, which the game's own messages share. Both ends use it.
import type { Socket } from 'karst/net';

export class RoomSocket extends EventTarget implements Socket {
  constructor(
    readonly send: (bytes: Uint8Array) => void,
    readonly close: () => void,
  ) {
    super();
  }

  /** Call it with each 'karst' message. */
  receive(data: Uint8Array): void {
    this.dispatchEvent(new MessageEvent('message', { data }));
  }

  /** Call it when the connection has ended. */
  end(): void {
    this.dispatchEvent(new Event('close'));
  }
}
