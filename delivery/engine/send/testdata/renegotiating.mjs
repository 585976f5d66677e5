// A TLS 1.2 receiver that asks for a client certificate by renegotiating in every request, which Go's server
// cannot do. It prints its port, and answers with the request's number on its connection and the body's length.
// The path /required insists on the certificate, and /early renegotiates while the body is still arriving.
import https from 'node:https';
import tls from 'node:tls';
import { buffer } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';

tls.CLIENT_RENEG_LIMIT = Infinity;

const options = { key: process.env.PEM, cert: process.env.PEM, maxVersion: 'TLSv1.2' };
const server = https.createServer(options, async (request, response) => {
  const socket = request.socket;
  socket.served = (socket.served ?? 0) + 1;
  const reading = buffer(request).catch(() => '');
  // Renegotiating from within the parser's own callback would make Node misread the body.
  await (request.url === '/early' ? setImmediate() : reading);
  const rejectUnauthorized = request.url === '/required';
  socket.renegotiate({ requestCert: true, rejectUnauthorized }, async (error) => {
    if (error) return socket.destroy();
    response.end(`${socket.served} ${(await reading).length}`);
  });
});
server.keepAliveTimeout = 0;
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
