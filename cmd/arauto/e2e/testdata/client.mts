// A program as a developer would write it, against the types that are generated from /openapi.json.
import createClient from "openapi-fetch";
import type { paths, webhooks } from "./api.mjs";

declare const process: { argv: string[] };
const [baseUrl, key] = process.argv.slice(2);
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${key}` } });

function must<T>(answer: { data?: T; error?: unknown }): T {
  if (answer.data === undefined) throw new Error(JSON.stringify(answer.error));
  return answer.data;
}

const order = { params: { path: { kind: "order", id: "ord_1" } } };
must(await api.PUT("/v1/objects/{kind}/{id}", { ...order, body: { status: "pending", total: 19.9, items: [{ sku: "a" }] } }));
must(await api.PATCH("/v1/objects/{kind}/{id}", { ...order, body: { status: "paid" } }));
must(await api.POST("/v1/events", {
  body: { type: "price.updated", data: { object: { id: "prc_1", amount: 2 }, previous_attributes: { amount: 1 } } },
}));

const destination = must(await api.POST("/v1/destinations", {
  body: {
    url: "https://127.0.0.1:1/",
    event_types: ["order.*"],
    filters: [{ field: "order.status", op: "in", value: ["paid"] }, { field: "order.status", op: "changed" }],
    oauth2: { token_url: "https://127.0.0.1:1/token", client_id: "a", client_secret: "b" },
  },
}));
const ofDestination = { params: { path: { id: destination.id } } };
must(await api.POST("/v1/destinations/{id}/pause", ofDestination));
must(await api.POST("/v1/destinations/{id}/test", { ...ofDestination, body: { object: { status: "paid" } } }));

const feed = must(await api.GET("/v1/feed", { params: { query: { type: ["order.created", "order.updated"], wait: 1 } } }));
type OrderUpdated = webhooks["order.updated"]["post"]["requestBody"]["content"]["application/json"];
const updated: OrderUpdated = { ...feed.data[1], type: "order.updated" };
const refused = await api.POST("/v1/events", { body: { type: "nothing.created", data: { object: { id: "x" } } } });

console.log(
  ...feed.data.map((event) => event.type), updated.data.object.status, updated.data.previous_attributes.status,
  String(refused.response.status), refused.error?.error.code,
);
