// The yardstick: the least that an Express JSON route can cost.
import express from 'express';

express()
  .get('/', (_request, response) => response.json({ success: true, data: { hello: 'world' } }))
  .listen(process.env.PORT, '127.0.0.1');
