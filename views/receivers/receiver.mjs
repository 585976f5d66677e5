import { createHmac, timingSafeEqual } from 'node:crypto';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

const secret = process.env.WEBHOOK_SECRET;
if (!secret) throw new Error('Set WEBHOOK_SECRET');
const seen = new Set(); // In production: a unique column in your database.

function isSigned(body, header = '') {
  const [, time, given] = header.match(/^t=(\d+),v1=([0-9a-f]{64})$/) ?? [];
  if (!time || Math.abs(time - Date.now() / 1000) > 300) return false;
  const wanted = createHmac('sha256', secret).update(`${time}.`).update(body).digest('hex');
  return timingSafeEqual(Buffer.from(given), Buffer.from(wanted));
}

const server = createServer(async (request, response) => {
  // The raw bytes, before any JSON parser sees them.
  const body = await buffer(request).catch(() => '');
  if (!isSigned(body, request.headers['hubfy-signature'])) return response.writeHead(401).end();
  const event = JSON.parse(body);
  if (!seen.has(event.id)) {
    seen.add(event.id);
    console.log(event.id, event.type); // Save or queue it here; do slow work later.
  }
  response.writeHead(204).end();
});
server.listen(process.env.PORT ?? 9000, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
