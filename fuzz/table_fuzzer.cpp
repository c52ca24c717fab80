#include <cstdlib>

#include "driver.hpp"
#include "manyview/read.hpp"

namespace manyview::fuzz {

// The first two bytes pick the options. A form feed starts a second table.
std::vector<std::string> seeds() {
  return {"@@id,a,b\nP1,1.5,x\nP2,NA,y\nP3,2e3,x\n\fid,c\nP3,1\nP9,2\n",
          "A@title\n\ngene;P1;P2\r\ng1;1,5;2\r\ng2;3;4,25\r\n\fsample,label\nP1,u\nP2,v\n",
          "B@\"a\" \"b\"\n\"r\"\"1\" 1 x\n\"r2\" 3 y\n",
          "D@# note\n0\t1\t2\n0.5\t1.5\t2.5\n\t\t\n",
          "H@sep=|\nb|eid|a|\nx|10|1|\n",
          "P@\xEF\xBB\xBF,a,b\n0,1,2\n1,3,4\n\f1.0e+00\n\n2.0e+00\n",
          "@Aid,a,b\nP1,g,1\nP1,h,<LOD\nP2,g,>3\nP2,h,[Not Available]\n",
          "@`!t,a: u,a: v\nID_REF,P1,P2\n#x,1,2\ng,1,2\ng,0,?\n,3,4\n!end\n",
          "ANGeneid,Start,b,x/P-1.bam,x/P-2.bam\ng,1,t,2,0\n\fid,IID,a\nP.1,Q,u\nP.2,R,v\n",
          "@Pid,a,ab,b\nP1,0,1,F\nP2,1,2,f\n"};
}

void try_input(std::string_view input) {
  if (input.size() < 2) return;
  const auto has = [&](int bit) { return (input[bit / 8] >> bit % 8 & 1) != 0; };
  const std::size_t split = input.find('\f', 2);
  const std::string first = as_file(input.substr(2, split - 2));
  io::Request request{.views = {"one=" + first}};
  if (split != input.npos) {
    const std::string second = as_file(input.substr(split + 1), 1);
    if (has(0)) request.labels = second;
    if (!has(0)) request.views.push_back(second);
  }
  if (has(1)) request.model = {{"known", 2, {{"a"}, {"b", {"x", "y"}}}, {1, 0}}, {"plain", 3}};
  if (has(2)) request.tables["one"].transpose = true;
  if (has(3)) request.tables[""].id_column = "2";
  if (has(4)) request.tables[""].header = has(0);
  if (has(5)) request.tables[""].text_columns = {"a"};
  if (has(7)) request.tables[""].skip_rows = 1;
  if (has(8)) request.tables[""].long_columns = {"id", "a", "b"};
  if (has(9)) request.tables[""].id_pattern = "(P.*)\\.";
  if (has(10)) request.tables[""].missing = {"0", "?"};
  if (has(11)) request.tables["one"].drop_columns = {"b"};
  if (has(12)) request.tables["one"].keep_columns = {"[ac]*"};
  if (has(13)) request.labels = first + ":a";

  const Cohort data = io::read_cohort(request, {.on_message = [](auto, auto) {}});
  for (const View& view : data.views()) {
    if (view.values.rows() != data.size()) std::abort();
    check(view.values);
  }
  for (const std::size_t count : {data.info().labels.size(), data.info().ids.size()}) {
    if (count != 0 && count != data.size()) std::abort();
  }
}

}  // namespace manyview::fuzz
