// A game that only counts its moves, and the store that keeps it.
const { PostgresStore } = require("bgio-postgres");

exports.game = {
  name: "count",
  setup: () => ({ count: 0 }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    // With `client: false`, a client sees no move until the server has sent it.
    add: { client: false, move: ({ G }) => void (G.count += 1) },
  },
};

exports.openStore = (url) => new PostgresStore(url, { logging: false });
