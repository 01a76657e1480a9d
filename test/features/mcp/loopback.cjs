// Preloaded into the reference server, which would listen on every interface: keeps it to loopback and prints its port.
const { Server } = require('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => console.log(`port ${this.address().port}`));
};
