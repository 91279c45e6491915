#include <random>

#include "forms.hpp"
#include "shape.hpp"

namespace fenceline::test {
namespace {

constexpr std::size_t header_words = 5;

void mutate(Words& words, std::mt19937& random) {
  std::vector<std::size_t> starts;
  for (std::size_t at = header_words;
       at < words.size() && words[at] >> 16 != 0 && at + (words[at] >> 16) <= words.size(); at += words[at] >> 16)
    starts.push_back(at);
  if (starts.empty()) return;
  const auto some_instruction = [&] {
    const std::size_t start = starts[random() % starts.size()];
    return std::span(words).subspan(start, words[start] >> 16);
  };
  const std::span<std::uint32_t> chosen = some_instruction();
  const std::span<std::uint32_t> other = some_instruction();
  const Words copy(other.begin(), other.end());
  const auto place = words.begin() + (chosen.data() - words.data());
  std::uint32_t& operand = chosen[chosen.size() > 1 ? 1 + random() % (chosen.size() - 1) : 0];
  switch (random() % 9) {
    case 0: words[random() % words.size()] ^= 1U << random() % 32; break;
    case 1: operand = std::array{0U, 1U, 2U, 64U, 0x7fffffffU, 0xffffffffU}[random() % 6]; break;
    case 2: operand = random() % std::max(words[3], 1U); break;
    case 3: operand += random() % 2 == 0 ? 1 : -1; break;
    case 4: operand = other[random() % other.size()]; break;
    case 5: chosen[0] = (chosen[0] & 0xffff0000) | (other[0] & 0xffff); break;
    case 6: words.erase(place, place + std::ssize(chosen)); break;
    case 7: words.insert(place, copy.begin(), copy.end()); break;
    default:
      if (chosen.size() == 1) break;
      chosen[0] -= 1 << 16;
      words.erase(place + std::ssize(chosen) - 1);
  }
}

// Nothing may crash or hang, which the sanitizers watch; and what was valid stays so.
TEST(Fuzz, AnyWordsAreRefusedOrRewritten) {
  std::mt19937 random(1);
  std::size_t refused = 0;
  std::size_t valid = 0;
  for (std::uint32_t seed = 0; seed < size_for_run(20U, 300U) && !HasFailure(); ++seed) {
    const Shape shape(seed);
    for (int round = 0; round < 150 && !HasFailure(); ++round) {
      std::array<Words, 2> spirv = shape.spirv;
      const std::size_t stage = random() % 2;
      for (std::uint32_t count = round % 4 == 0 ? 8 : 1; count > 0; --count) mutate(spirv[stage], random);
      const std::vector<Words> forms = all_forms_of(spirv[0], spirv[1]);
      if (forms.empty()) ++refused;
      if (forms.empty() || !complaint_about(spirv[stage]).empty()) continue;
      ++valid;
      for (std::size_t form = stage; form < forms.size(); form += 2)
        EXPECT_EQ(complaint_about(forms[form]), "") << "seed " << seed << ", round " << round << "\n"
                                                    << disassemble(spirv[stage]);
    }
  }
  EXPECT_GT(refused, 100U);
  EXPECT_GT(valid, 100U);
}

}  // namespace

}  // namespace fenceline::test
