// The parameter sets, and the cipher that the known-answer generator needs.
#include "bindings.hpp"
#include "frodo/aes.hpp"
#include "frodo/shelf.hpp"

namespace frodosim {

void bind_scheme(py::module_& module) {
  using Set = ParameterSet;
  py::class_<Set>(module, "ParameterSet")
      .def_readonly("name", &Set::name)
      .def_readonly("n", &Set::n)
      .def_readonly("log_q", &Set::log_q)
      .def_readonly("message_bits", &Set::message_bits)
      .def_readonly("uses_aes", &Set::uses_aes)
      .def_readonly("salted", &Set::salted)
      .def_readonly("hash_rate_bytes", &Set::hash_rate_bytes)
      .def_readonly("secret_bytes", &Set::secret_bytes)
      .def_readonly("cdf", &Set::cdf)
      .def_property_readonly("salt_bytes", &Set::salt_bytes)
      .def_property_readonly("seed_se_bytes", &Set::seed_se_bytes)
      .def_property_readonly("pk_bytes", &Set::pk_bytes)
      .def_property_readonly("sk_bytes", &Set::sk_bytes)
      .def_property_readonly("ct_bytes", &Set::ct_bytes)
      .def_property_readonly("keygen_random_bytes", &Set::keygen_random_bytes)
      .def_property_readonly("encaps_random_bytes", &Set::encaps_random_bytes)
      .def("__str__", [](const Set& set) { return set.name; })
      .def("__repr__", [](const Set& set) { return "<ParameterSet " + set.name + ">"; });

  module.attr("OPERATIONS") = py::tuple(py::cast(kOperationNames));
  module.def("parameter_sets", &parameter_sets, py::return_value_policy::reference);
  module.def("find_parameter_set", &find_parameter_set, py::return_value_policy::reference);
  module.def("keep_results", &keep_results, py::arg("on"));
  module.def("aes256_encrypt", [](std::string_view key, std::string_view blocks) {
    return to_python(aes256_encrypt(to_bytes(key), to_bytes(blocks)));
  });
}

}  // namespace frodosim
