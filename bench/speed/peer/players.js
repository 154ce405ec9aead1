// node players.js PORT DATABASE_URL
// Reads lines of "MATCHES TURNS AT_ONCE", plays so many, and answers each with the moves a second.
process.env.NODE_ENV = "production";
const readline = require("node:readline");
const { Client, LobbyClient } = require("boardgame.io/client");
const { SocketIO } = require("boardgame.io/multiplayer");
const { game, openStore } = require("./game");

const STALLED_MS = 15_000;
const TRIES = 3;

const [port, database] = process.argv.slice(2);
const server = `http://127.0.0.1:${port}`;
const lobby = new LobbyClient({ server });
const store = openStore(database);
const range = (length) => [...Array(length).keys()];

async function seeing(client, count) {
  let unsubscribe;
  await new Promise((resolve) => {
    unsubscribe = client.subscribe((state) => state?.G.count === count && resolve());
  });
  unsubscribe();
}

async function join(matchID, playerID) {
  const seat = await lobby.joinMatch(game.name, matchID, { playerID, playerName: playerID });
  const multiplayer = SocketIO({ server, socketOpts: { transports: ["websocket"] } });
  const credentials = seat.playerCredentials;
  const client = Client({ game, multiplayer, matchID, playerID, credentials, debug: false });
  client.start();
  await seeing(client, 0);
  return client;
}

async function open() {
  const { matchID } = await lobby.createMatch(game.name, { numPlayers: 2 });
  return { matchID, clients: [await join(matchID, "0"), await join(matchID, "1")] };
}

// The server sends a move out before it stores it, but takes up no move until the one before is
// stored. So only the last of a match has to be looked for in the store.
async function play({ matchID, clients }, turns) {
  for (const turn of range(turns)) {
    clients[turn % 2].moves.add();
    await seeing(clients[1 - (turn % 2)], turn + 1);
  }
  while ((await store.fetch(matchID, { state: true })).state.G.count < turns);
}

async function movesPerSecond(count, turns, atOnce) {
  const matches = await Promise.all(range(count).map(open));
  const start = performance.now();
  await Promise.all(
    range(atOnce).map(async (lane) => {
      for (let next = lane; next < count; next += atOnce) await play(matches[next], turns);
    }),
  );
  const seconds = (performance.now() - start) / 1000;
  for (const client of matches.flatMap((match) => match.clients)) client.stop();
  // The server records each leaving, which must not fall into the next side's time.
  await new Promise((resolve) => setTimeout(resolve, 20 * count));
  return (count * turns) / seconds;
}

// Now and then a round stalls for good. It is played afresh, and not counted against the peer.
async function untilComplete(round) {
  for (const _ of range(TRIES)) {
    const stalled = new Promise((resolve) => setTimeout(resolve, STALLED_MS));
    const rate = await Promise.race([round(), stalled]);
    if (rate) return rate;
  }
  process.exit(1);
}

(async () => {
  console.log("ready");
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(await untilComplete(() => movesPerSecond(...line.split(" ").map(Number))));
  }
})();
