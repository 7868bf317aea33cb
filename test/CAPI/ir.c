// RUN: %c-client %s -o %t && %t | FileCheck %s

#include "logos-c/Attributes.h"
#include "logos-c/Dialects.h"
#include "logos-c/Pipelines.h"
#include "logos-c/Types.h"

#include "Report.h"
#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/Pass.h"

static void writeText(MlirStringRef text, void *unused) {
  fwrite(text.data, 1, text.length, stdout);
}

static void writeLine(MlirStringRef text) {
  writeText(text, NULL);
  puts("");
}

static MlirAttribute testAttributes(MlirContext context) {
  MlirAttribute axes, keyword;
  report(
      logosAxesAttrGet(context, 2, (LogosAxis[]){{"M", 4}, {"K", 64}}, &axes));
  mlirAttributePrint(axes, writeText, NULL);
  LogosAxis last =
      logosAxesAttrGetAxis(axes, logosAxesAttrGetNumAxes(axes) - 1);
  printf(" %s %d %d\n", last.name, (int)last.size,
         !logosAxesAttrGetAxis(axes, 2).name);
  // CHECK: #logos.axes<M = 4, K = 64> K 64 1
  report(
      logosAxesAttrGet(context, 2, (LogosAxis[]){{"M", 4}, {"M", 2}}, &axes));
  // CHECK-NEXT: error: axis M is declared twice

  report(logosKeywordAttrGet(context, "packer", "into-the-output", &keyword));
  mlirAttributePrint(keyword, writeText, NULL);
  printf(" %d %d %d %d ", logosAttributeIsAKeyword(keyword),
         logosAttributeIsAKeyword(axes), logosAttributeIsAAxes(keyword),
         logosAttributeIsAAxes(axes));
  writeLine(logosKeywordAttrGetValue(keyword));
  // CHECK-NEXT: #logos.packer<IntoTheOutput> 1 0 0 1 IntoTheOutput
  int64_t passes = 0;
  if (logosFidelityGetPasses("HiFi3", &passes) || passes != 3)
    puts("wrong passes");
  report(logosKeywordAttrGet(context, "fidelity", "HiFi9", &keyword));
  // CHECK-NEXT: error: invalid fidelity 'HiFi9': expected one of LoFi,
  report(logosKeywordAttrGet(context, "colour", "red", &keyword));
  // CHECK-NEXT: error: unknown mnemonic 'colour'
  return axes;
}

static void printType(MlirType type) {
  printf("%d%d%d%d ", logosTypeIsAStream(type), logosTypeIsADm(type),
         logosTypeIsATrf(type), logosTypeIsAVrf(type));
  mlirTypePrint(type, writeText, NULL);
  puts("");
}

static void testTypes(MlirContext context, MlirAttribute axes) {
  MlirType f32 = mlirF32TypeGet(context), type;
  LogosFrame flits = {.time = "M, K/8", .packet = "K % 8"},
             stored = {.element = "K"};
  report(logosDmTypeGet(f32, axes, stored, &type));
  printType(type);
  // CHECK-NEXT: 0100 !logos.dm<f32, #logos.axes<M = 4, K = 64>, element = "K">
  report(logosTrfTypeGet(f32, axes, (LogosFrame){.row = "M", .element = "K"},
                         &type));
  printType(type);
  // CHECK-NEXT: 0010 !logos.trf<f32, {{.*}}, row = "M", element = "K">
  report(logosVrfTypeGet(f32, axes, stored, &type));
  printType(type);
  // CHECK-NEXT: 0001 !logos.vrf<f32,
  report(logosStreamTypeGet("collect", f32, axes, flits, &type));
  printType(type);
  // CHECK-NEXT: 1000 !logos.stream<collect, f32, {{.*}}, packet = "K % 8">
  printf("%s | %s | %d %d ", logosTypeGetFrame(type).slice,
         logosTypeGetFrame(type).time,
         mlirTypeEqual(logosTypeGetElementType(type), f32),
         mlirAttributeEqual(logosTypeGetAxes(type), axes));
  writeLine(logosStreamTypeGetPosition(type));
  // CHECK-NEXT: 1 | M, K / 8 | 1 1 collect

  report(logosStreamTypeGet("middle", f32, axes, flits, &type));
  // CHECK-NEXT: error: unknown position 'middle'
  report(logosDmTypeGet(f32, axes, flits, &type));
  // CHECK-NEXT: error: a dm value has no time
  report(logosDmTypeGet(f32, axes, (LogosFrame){.element = "N"}, &type));
  // CHECK-NEXT: error: invalid element: unknown axis 'N'
  report(logosDmTypeGet(mlirF64TypeGet(context), axes, stored, &type));
  // CHECK-NEXT: error: 'f64' is not an element type
  report(logosDmTypeGet(f32, (MlirAttribute){NULL}, stored, &type));
  // CHECK-NEXT: error: expected an element type and a #logos.axes
}

static void testHandles(MlirContext context) {
  MlirDialectHandle handles[] = {mlirGetDialectHandle__logos__(),
                                 mlirGetDialectHandle__smem__(),
                                 mlirGetDialectHandle__tensix__()};
  for (int i = 0; i < 3; ++i)
    writeLine(mlirDialectGetNamespace(
        mlirDialectHandleLoadDialect(handles[i], context)));
  // CHECK-NEXT: logos
  // CHECK-NEXT: smem
  // CHECK-NEXT: tensix
}

static const char *const dot =
    "func.func @dot(%a: tensor<2xf32>) -> tensor<f32> {\n"
    "  %zero = arith.constant dense<0.0> : tensor<f32>\n"
    "  %y = linalg.dot ins(%a, %a : tensor<2xf32>, tensor<2xf32>)\n"
    "                  outs(%zero : tensor<f32>) -> tensor<f32>\n"
    "  return %y : tensor<f32>\n"
    "}";

static LogosKernel *testPipelines(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  logosRegisterAll(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  MlirModule module =
      mlirModuleCreateParse(context, mlirStringRefCreateFromCString(dot));
  MlirOperation op = mlirModuleGetOperation(module);

  // MLIR's own pass manager knows the passes by name.
  MlirPassManager pm = mlirPassManagerCreate(context);
  mlirOpPassManagerAddPipeline(
      mlirPassManagerGetAsOpPassManager(pm),
      mlirStringRefCreateFromCString("convert-linalg-to-logos"), writeText,
      NULL);
  mlirPassManagerRunOnOp(pm, op);
  mlirPassManagerDestroy(pm);
  mlirOperationPrint(op, writeText, NULL);
  // CHECK: logos.contract
  LogosKernel *kernel = NULL;
  report(logosKernelCompileModule(module, NULL, &kernel));

  report(logosRunPipeline(module, "no-such-pass"));
  // CHECK: error: invalid pipeline: {{.*}}no-such-pass
  report(logosRunPipeline(module, "logos-to-cpu{tier=sse}"));
  // CHECK: error: invalid tier 'sse'
  report(logosRunPipeline((MlirModule){NULL}, "cse"));
  // CHECK: error: the module is null
  report(logosRunPipeline(module, "cse,logos-to-cpu{tier=scalar}"));
  mlirOperationPrint(op, writeText, NULL);
  // CHECK-NOT: error
  // CHECK: llvm.func @logos_dot
  mlirModuleDestroy(module);

  module = mlirModuleCreateParse(context, mlirStringRefCreateFromCString(dot));
  LogosOptions *options = logosOptionsCreate();
  logosOptionsSet(options, "target", "tensix");
  report(logosKernelsToCpu(module, NULL, options));
  // CHECK: error: kernels inside a module are for one tier of the CPU
  logosOptionsDestroy(options);
  report(logosKernelsToCpu(module, "no.such.mark", NULL));
  report(logosKernelsToCpu(module, NULL, NULL));
  mlirOperationPrint(mlirModuleGetOperation(module), writeText, NULL);
  // CHECK-NOT: error
  // CHECK: func.func @dot
  // CHECK: call @logos_kernel_0(
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return kernel;
}

int main(void) {
  MlirContext context = mlirContextCreate();
  testTypes(context, testAttributes(context));
  testHandles(context);
  mlirContextDestroy(context);

  // The kernel outlives its module's context.
  LogosKernel *kernel = testPipelines();
  float a[] = {3, 4}, y = 0;
  report(logosKernelRun(kernel, (const void *[]){a}, 1, (void *[]){&y}, 1));
  logosKernelDestroy(kernel);
  printf("dot = %g\n", y);
  // CHECK: dot = 25
  return 0;
}
