<?php
$secret = getenv('WEBHOOK_SECRET');
// The raw bytes, before any JSON parser sees them.
$body = file_get_contents('php://input');

$signed = $secret
    && preg_match('/^t=(\d+),v1=([0-9a-f]{64})$/', $_SERVER['HTTP_HUBFY_SIGNATURE'] ?? '', $parts)
    && abs(time() - (int) $parts[1]) <= 300
    && hash_equals(hash_hmac('sha256', "$parts[1].$body", $secret), $parts[2]);
if (!$signed) {
    http_response_code(401);
    exit;
}

$event = json_decode($body, true);
// Mode x fails if the file exists. In production: a unique column in your database.
if (@fopen(sys_get_temp_dir() . "/seen-{$event['id']}", 'x')) {
    error_log("{$event['id']} {$event['type']}"); // Save or queue it here; do slow work later.
}
http_response_code(204);
