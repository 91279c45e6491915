// Records a Tracy client, for systems that have no package of Tracy's own tools.
//
//   engine_capture record FILE   talks to the client on standard input and output, until the client ends
//   engine_capture check FILE    reads the frame's six zones, its marks and its plots back
//
// The file is in Chrome's trace format, which Perfetto opens and tracy-import-chrome converts.
#include <lz4.h>

#include <common/TracyProtocol.hpp>
#include <common/TracyQueue.hpp>
#include <cstring>
#include <deque>
#include <fenceline/render/reports.hpp>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

namespace {

using nlohmann::json;
using tracy::QueueType;

template <class T>
bool receive(T* values, std::size_t count = 1) {
  return static_cast<bool>(std::cin.read(reinterpret_cast<char*>(values), count * sizeof(T)));
}

template <class T>
void send(const T& value) {
  std::cout.write(reinterpret_cast<const char*>(&value), sizeof value).flush();
}

// Events name things by the client's addresses, which have to be asked about.
class Recorder {
 public:
  json run() {
    send(tracy::HandshakeShibboleth);
    send(std::uint32_t{tracy::ProtocolVersion});
    tracy::HandshakeStatus status{};
    if (!receive(&status) || status != tracy::HandshakeWelcome || !receive(&welcome_)) {
      throw std::runtime_error("the client did not accept the connection");
    }
    // A block may refer to those before it, so they are laid out in a ring just as the client has them.
    std::vector<char> ring(3 * tracy::TargetFrameSize);
    std::vector<char> packed;
    LZ4_streamDecode_t stream{};
    std::size_t used = 0;
    for (tracy::lz4sz_t size = 0; (!client_ended_ || unanswered_ > 0) && receive(&size);) {
      packed.resize(size);
      if (!receive(packed.data(), size)) throw std::runtime_error("the client's stream is cut short");
      const int length =
          LZ4_decompress_safe_continue(&stream, packed.data(), &ring[used], size, tracy::TargetFrameSize);
      if (length < 0) throw std::runtime_error("the client's stream cannot be unpacked");
      for (std::string_view rest(&ring[used], length); !rest.empty();) read_item(rest);
      used += length;
      if (used > 2 * tracy::TargetFrameSize) used = 0;
    }
    send(tracy::ServerQueryPacket{tracy::ServerQueryTerminate});

    for (json& event : events_) {
      if (event.contains("name") && event["name"].is_number()) event["name"] = names_.at(event["name"]);
    }
    return {{"traceEvents", events_}};
  }

 private:
  template <class Length>
  static std::string_view take_payload(std::string_view& rest) {
    Length length = 0;
    rest.copy(reinterpret_cast<char*>(&length), sizeof length);
    const std::string_view payload = rest.substr(sizeof length, length);
    rest.remove_prefix(sizeof length + payload.size());
    return payload;
  }

  void read_item(std::string_view& rest) {
    tracy::QueueItem item{};
    const std::size_t size = tracy::QueueDataSize[static_cast<unsigned char>(rest[0])];
    std::memcpy(&item, rest.data(), size);
    rest.remove_prefix(size);
    const QueueType type = item.hdr.type;
    if (type == QueueType::FrameImageData || type == QueueType::SymbolCode || type == QueueType::SourceCode) {
      take_payload<std::uint32_t>(rest);
    } else if (type == QueueType::StringData || type == QueueType::PlotName) {
      const std::uint64_t address = item.stringTransfer.ptr;
      names_[named_by_.at(address)] = take_payload<std::uint16_t>(rest);
      --unanswered_;
    } else if (type > QueueType::StringData || type == QueueType::SingleStringData ||
               type == QueueType::SecondStringData) {
      take_payload<std::uint16_t>(rest);
    } else {
      read_event(item);
    }
  }

  // A thread's times are steps from its last one.
  void read_event(const tracy::QueueItem& item) {
    switch (item.hdr.type) {
      case QueueType::ThreadContext:
        thread_ = item.threadCtx.thread;
        thread_time_ = 0;
        break;
      case QueueType::ZoneBegin:
        add("B", thread_time_ += item.zoneBegin.time)["name"] =
            ask_once(tracy::ServerQuerySourceLocation, item.zoneBegin.srcloc);
        break;
      case QueueType::ZoneEnd: add("E", thread_time_ += item.zoneEnd.time); break;
      case QueueType::PlotDataInt:
        add("C", thread_time_ += item.plotDataInt.time)
            .update({{"name", ask_once(tracy::ServerQueryPlotName, item.plotDataInt.name)},
                     {"args", {{"bytes", std::int64_t{item.plotDataInt.val}}}}});
        break;
      case QueueType::FrameMarkMsg: add("i", item.frameMark.time)["name"] = "frame"; break;
      case QueueType::SourceLocation:  // answered in order, with the address of the zone's name
        named_by_[std::uint64_t{item.srcloc.name}] = asked_locations_.front();
        asked_locations_.pop_front();
        send(tracy::ServerQueryPacket{tracy::ServerQueryString, item.srcloc.name});
        break;
      case QueueType::Terminate: client_ended_ = true; break;
      default: break;
    }
  }

  std::uint64_t ask_once(tracy::ServerQuery query, std::uint64_t address) {
    if (!names_.emplace(address, "").second) return address;
    if (query == tracy::ServerQuerySourceLocation) asked_locations_.push_back(address);
    if (query == tracy::ServerQueryPlotName) named_by_[address] = address;
    ++unanswered_;
    send(tracy::ServerQueryPacket{query, address});
    return address;
  }

  json& add(const char* phase, std::int64_t ticks) {
    const double microseconds = static_cast<double>(ticks - welcome_.initBegin) * welcome_.timerMul / 1000;
    return events_.emplace_back(json{{"ph", phase}, {"ts", microseconds}, {"pid", 1}, {"tid", thread_}});
  }

  tracy::WelcomeMessage welcome_{};
  std::vector<json> events_;
  std::map<std::uint64_t, std::string> names_;       // of source locations and plots
  std::map<std::uint64_t, std::uint64_t> named_by_;  // from a string to what it names
  std::deque<std::uint64_t> asked_locations_;
  std::uint32_t thread_ = 0;
  std::int64_t thread_time_ = 0;
  int unanswered_ = 0;
  bool client_ended_ = false;
};

void check(const json& capture) {
  std::map<std::string, int> counts;
  std::map<std::string, double> totals;
  json open_zone;
  for (const json& event : capture.at("traceEvents")) {
    if (event["ph"] == "B") open_zone = event;
    if (event["ph"] == "E") totals[open_zone["name"]] += event["ts"].get<double>() - open_zone["ts"].get<double>();
    if (event.contains("name")) ++counts[event["name"]];
  }
  std::vector<std::string> wanted(fenceline::zone_names.begin(), fenceline::zone_names.end());
  wanted.insert(wanted.end(), {"frame", "used bytes", "retired bytes"});
  for (const std::string& name : wanted) {
    if (counts[name] == 0) throw std::runtime_error("the capture has no \"" + name + "\"");
    std::cout << "  " << name << ": " << counts[name] << " times";
    if (totals.contains(name)) std::cout << ", " << totals[name] / counts[name] << " us each";
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view command = argc == 3 ? argv[1] : "";
  if (command == "check") {
    check(json::parse(std::ifstream(argv[2])));
  } else if (command != "record") {
    std::cerr << "Usage: engine_capture record|check FILE\n";
    return 2;
  } else if (!(std::ofstream(argv[2]) << Recorder().run() << std::flush)) {
    throw std::runtime_error(std::string("cannot write ") + argv[2]);
  }
} catch (const std::exception& error) {
  std::cerr << "engine_capture: " << error.what() << '\n';
  return 1;
}
