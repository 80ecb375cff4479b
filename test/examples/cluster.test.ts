// The multiplayer example as several real processes, on real PostgreSQL and Redis.
import { RedisDriver } from '@colyseus/redis-driver';
import { postgresStore } from 'karst/node';
import pg from 'pg';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { reopen } from '../saves/support.js';
import { describeWith, freePort, startPostgres, startRedis } from '../support/services.js';
import { at, dig } from '../support/worlds.js';
import { joinGame, LONG, nextEvent, startProcess, until } from './quarry.js';

/** Digs holes that do not touch, deep in rock, and notes which of them the server has confirmed. */
function createMine() {
  const mine = { confirmed: [], failed: [], all: [] };
  mine.dig = async (game) => {
    const i = mine.all.length;
    const hole = at(5 * (i % 20) - 50, -20 - 5 * Math.floor(i / 400), 5 * (Math.floor(i / 20) % 20) - 50);
    expect(game.world.densityAt(hole)).toBeLessThan(0);
    mine.all.push(hole);
    await game.world.edit(dig(hole, 1.5)).then(
      () => mine.confirmed.push(hole),
      (error) => mine.failed.push(error.code),
    );
  };
  mine.missingIn = (world) => mine.confirmed.filter((hole) => world.densityAt(hole) < 0);
  return mine;
}

describeWith(['initdb', 'postgres', 'redis-server'], 'several servers', () => {
  let postgres = null;
  let databases = 0;

  beforeAll(async () => {
    postgres = await startPostgres();
    return postgres.stop;
  });

  async function startCluster(size) {
    const admin = new pg.Pool({ connectionString: postgres.urlOf('postgres') });
    const database = `test${++databases}`;
    await admin.query(`CREATE DATABASE ${database}`).finally(() => admin.end());
    const [pool, redis] = [new pg.Pool({ connectionString: postgres.urlOf(database) }), await startRedis()];
    onTestFinished(() => Promise.all([pool.end(), redis.stop()]));
    const servers = [];
    while (servers.length < size) {
      servers.push(await startProcess(await freePort(), '--postgres', postgres.urlOf(database), '--redis', redis.url));
    }
    return {
      pool,
      redis,
      servers,
      urls: servers.map(({ url }) => url),
      openersOf: (name) => servers.filter(({ output }) => output.includes(`Opened "${name}"`)),
      /** A room whose first player was too slow to arrive closes again, and another process may then open the world. */
      holdersOf: (name) =>
        servers.filter(({ output }) => output.lastIndexOf(`Opened "${name}"`) > output.lastIndexOf(`Closed "${name}"`)),
      /** What the database has, once no server can add to it. */
      async storedWorld() {
        await Promise.all(servers.map((server) => server.kill()));
        return reopen({ store: postgresStore(pool, 'north') });
      },
    };
  }

  test(
    'players who ask different processes at once share one world, and another world runs elsewhere',
    LONG,
    async () => {
      const { servers, urls, holdersOf } = await startCluster(2);
      const games = await Promise.all(urls.map((url) => joinGame([url])));
      expect(holdersOf('north')).toHaveLength(1);
      const idle = servers.find((server) => !holdersOf('north').includes(server));
      const southerner = await joinGame([idle.url], { world: 'south' });
      expect(holdersOf('south')).toEqual([idle]);

      const mine = createMine();
      await mine.dig(games[0]);
      await until(() => mine.missingIn(games[1].world).length === 0 && games[1].others.length === 1);
      expect(mine.missingIn(southerner.world)).toHaveLength(1);
    },
  );

  test(
    'when a process is killed amid edits, another opens the world, and no confirmed edit is lost',
    LONG,
    async () => {
      const { pool, urls, holdersOf, openersOf, storedWorld } = await startCluster(3);
      const games = [await joinGame(urls), await joinGame(urls)];
      const mine = createMine();
      const resumed = () => Promise.all(games.map((game) => nextEvent(game, 'reconnect')));

      // The first is killed at the moment of a confirmation, while other edits are on their way.
      const [first] = holdersOf('north');
      let back = resumed();
      const work = async (game) => {
        while (game.world.isConnected && mine.failed.length === 0) {
          await mine.dig(game);
          if (mine.confirmed.length >= 30) void first.kill();
        }
      };
      await Promise.all([...games, ...games].map(work));
      await back;
      expect(new Set(mine.failed)).toEqual(new Set(['disconnected']));
      await Promise.all(games.map(mine.dig));

      // The second is killed with edits that it has applied, and that the database has refused.
      const [second] = holdersOf('north').filter((server) => server !== first);
      const confirmed = mine.confirmed.length;
      await pool.query('ALTER TABLE karst_records ADD CONSTRAINT broken CHECK (false) NOT VALID');
      const unstored = [mine.dig(games[0])];
      await until(() => second.output.includes('broken'));
      unstored.push(mine.dig(games[1]));
      await until(() => second.output.split('broken').length > 3);
      back = resumed();
      await second.kill();
      await pool.query('ALTER TABLE karst_records DROP CONSTRAINT broken');
      await Promise.all([back, ...unstored]);
      expect(mine.confirmed).toHaveLength(confirmed);

      await Promise.all(games.map(mine.dig));
      expect([mine.confirmed.length, openersOf('north').length]).toEqual([confirmed + 2, 3]);
      await until(() => games.every(({ world, others }) => mine.missingIn(world).length === 0 && others.length === 1));
      const stored = await storedWorld();
      expect(mine.missingIn(stored)).toEqual([]);
      // The holes that were shown and never stored have been filled in again.
      for (const { world } of games)
        expect(mine.all.map((hole) => world.densityAt(hole))).toEqual(mine.all.map((hole) => stored.densityAt(hole)));
    },
  );

  test('a process that stalls is succeeded, confirms nothing more, and sends its players on', LONG, async () => {
    const { servers, urls, holdersOf, storedWorld } = await startCluster(2);
    const [game, mine] = [await joinGame(urls), createMine()];
    await mine.dig(game);
    const [stalled] = holdersOf('north');
    stalled.signal('SIGSTOP');
    const newcomer = await joinGame([servers.find((server) => server !== stalled).url]);
    await mine.dig(newcomer);

    const [late, back] = [mine.dig(game), nextEvent(game, 'reconnect')];
    stalled.signal('SIGCONT');
    await Promise.all([late, back]);
    await mine.dig(game);
    expect([mine.confirmed.length, mine.failed]).toEqual([3, ['disconnected']]);
    await until(() => [game, newcomer].every(({ world }) => mine.missingIn(world).length === 0));
    await until(() => stalled.output.includes('Closed "north"'));
    expect(mine.missingIn(await storedWorld())).toEqual([]);
  });

  test('a room that Colyseus has forgotten lists itself again', LONG, async () => {
    const { redis, urls, openersOf } = await startCluster(1);
    const game = await joinGame(urls);
    const driver = new RedisDriver(redis.url);
    await driver.cleanup((await driver.query({}))[0].processId).finally(() => driver.shutdown());
    await joinGame(urls);
    await until(() => game.others.length === 1);
    expect(openersOf('north')[0].output.match(/Opened/g)).toHaveLength(1);
  });
});
