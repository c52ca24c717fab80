#include "experts/expert.hpp"

#include <algorithm>

#include "experts/kind.hpp"
#include "kernels/elementwise.hpp"
#include "platform/per_thread.hpp"

namespace manyview::experts {

void Member::read(const Input& input, features::Batch& batch) const {
  const bool fades = features.parts.size() > 1 && input.view_trust.data != nullptr;
  features.start(batch, input.rows.size());
  thread_local auto& rounded = platform::per_thread<std::vector<float>>();
  for (std::size_t i = 0; i < input.rows.size(); ++i) {
    const float* shares = fades ? input.view_trust[i] : nullptr;
    if (fades && !estimator->takes_faded_views()) {
      rounded.assign(shares, shares + input.view_trust.cols);
      for (float& share : rounded) share = share >= 0.5F ? 1 : 0;
      shares = rounded.data();
    }
    features.append(input.tables, input.rows[i], batch, shares);
  }
}

float Expert::trust(const float* view_trust) const {
  float sum = 0;
  for (const auto& part : inputs()) sum += view_trust[part.table];
  const float mean = sum / static_cast<float>(inputs().size());
  return inputs().size() == 1 ? mean : mean * mean;
}

void Runner::run(const Expert& expert, const Input& input, Block outputs) {
  const float share = expert.member_share();
  for (std::size_t i = 0; i < input.rows.size(); ++i) std::ranges::fill(outputs.row(i), 0.0F);
  for (const Member& member : expert.members) {
    member.read(input, batch_);
    const ConstBlock own = member.estimator->predict(batch_, workspace_);
    for (std::size_t i = 0; i < own.rows; ++i)
      kernels::add_scaled(outputs.row(i), share, own.row(i));
  }
}

void save(const Member& member, const store::Writer& out) {
  save(member.features, out);
  out.set("kind", std::string(member.estimator->kind()));
  member.estimator->save(out);
}

void save(const Expert& expert, const store::Writer& out) {
  out.count("is_view", expert.is_view ? 1 : 0);
  out.set("weight", expert.weight);
  out.set("sharpness", expert.sharpness);
  out.set("evidence_cap", expert.evidence_cap);
  out.list("member", expert.members);
}

Expert Expert::load(const store::Reader& in, std::span<const std::size_t> table_widths,
                    std::size_t outputs) {
  const auto load_member = [&](const store::Reader& from) {
    const auto kind = std::ranges::find(kinds(), from.text("kind"), &Kind::name);
    from.require(kind != kinds().end(), "kind");
    Member member{features::Features::load(from, table_widths), {}};
    member.estimator = (*kind)->load(from, member.features, outputs);
    return member;
  };
  Expert expert{in.list("member", load_member), in.count("is_view") == 1,
                in.number("weight", 0, 1e30), in.number("sharpness", 0, 1e6),
                in.number("evidence_cap", 0, 1e38)};
  in.require(!expert.members.empty(), "member");
  for (const Member& member : expert.members) {
    constexpr auto table = &features::Features::Part::table;
    in.require(std::ranges::equal(member.features.parts, expert.inputs(), {}, table, table),
               "member");
  }
  return expert;
}

}  // namespace manyview::experts
