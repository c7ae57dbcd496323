#include "pool/net/http_call.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/version.h"
#include "pool/net/http.h"
#include "pool/net/link.h"
#include "pool/net/side_task.h"

namespace dagmine::pool {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

std::string request_of(const HttpCall& call) {
  const Url& url = call.url;
  std::string host = url.server.text();
  if (url.server.port == (url.is_tls ? 443 : 80)) host.erase(host.rfind(':'));
  std::string text = (call.is_post ? "POST " : "GET ") + (url.path.empty() ? "/" : url.path) +
                     " HTTP/1.1\r\nHost: " + host + "\r\nUser-Agent: dagmine/" +
                     std::string(version()) + "\r\nConnection: close\r\n";
  if (!call.token.empty()) text += "Authorization: Bearer " + call.token + "\r\n";
  if (!url.user.empty())
    text += "Authorization: " + basic_authorization(url.user, url.password) + "\r\n";
  if (!call.json.empty()) text += "Content-Type: application/json\r\n";
  if (call.is_post) text += "Content-Length: " + std::to_string(call.json.size()) + "\r\n";
  return text + "\r\n" + call.json;
}

asio::awaitable<HttpAnswer> read_answer(std::shared_ptr<Link> link) {
  http::response_parser<http::string_body> parser;
  parser.body_limit(max_http_body_bytes);
  parser.eager(true);
  std::string unread;
  boost::system::error_code error;
  while (!parser.is_done()) {
    const std::string_view bytes = co_await link->read();
    if (bytes.empty()) {
      if (parser.is_header_done()) parser.put_eof(error);
      if (!parser.is_done()) co_return HttpAnswer{.text = link->failure()};
      break;
    }
    unread += bytes;
    unread.erase(0, parser.put(asio::buffer(unread), error));
    if ((error && error != http::error::need_more) || unread.size() > max_http_body_bytes) {
      co_return HttpAnswer{.text = "the reply is not valid HTTP, or is too large"};
    }
  }
  co_return HttpAnswer{parser.get().result_int(), std::move(parser.get().body())};
}

asio::awaitable<HttpAnswer> exchange(std::shared_ptr<Link> link, HttpCall call) {
  Route route{.server = call.url.server, .timeout = call.timeout};
  if (call.url.is_tls) {
    // Read for each call, so that a CA bundle that is installed later needs no restart.
    asio::steady_timer timer(co_await asio::this_coro::executor);
    SideTask<std::shared_ptr<const TlsContext>> task(timer,
                                                     [] { return TlsContext::for_client({}); });
    const auto context = co_await task.result(call.timeout);
    if (!context) co_return HttpAnswer{.text = "the CA bundle could not be read in time"};
    route.tls = *context;
  }
  co_await link->open(std::move(route));
  link->write(request_of(call));
  co_return co_await read_answer(link);
}

}  // namespace

void call_http(const asio::any_io_executor& executor, HttpCall call,
               std::function<void(HttpAnswer)> done) {
  const std::shared_ptr<Link> link = make_connection(executor);
  const auto timer = std::make_shared<asio::steady_timer>(executor, call.timeout);
  timer->async_wait([link](const boost::system::error_code& cancelled) {
    if (!cancelled) link->close("no answer in time");
  });
  asio::co_spawn(executor, exchange(link, std::move(call)),
                 [=, done = std::move(done)](const std::exception_ptr& failure, HttpAnswer answer) {
                   timer->cancel();
                   link->close("done");
                   try {
                     if (failure) std::rethrow_exception(failure);
                   } catch (const std::exception& error) {
                     answer.text = error.what();
                   }
                   asio::post(executor, [done, answer = std::move(answer)] { done(answer); });
                 });
}

}  // namespace dagmine::pool
