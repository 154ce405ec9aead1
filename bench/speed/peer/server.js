// node server.js PORT DATABASE_URL
process.env.NODE_ENV = "production";
const { Server } = require("boardgame.io/server");
const { game, openStore } = require("./game");

const [port, database] = process.argv.slice(2);
const server = Server({ games: [game], db: openStore(database), origins: false });
// `port` is handed to `listen`, and as a number it would mean every interface.
server.run({ port: { port: Number(port), host: "127.0.0.1" } }).then(() => console.log("ready"));
