<p:grpSp>
  <p:nvGrpSpPr><p:cNvPr id="{id}" name="Figure {id}"/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
  <p:grpSpPr><a:xfrm><a:off {corner}/><a:ext {size}/><a:chOff {corner}/><a:chExt {size}/></a:xfrm></p:grpSpPr>
  {shapes}
</p:grpSp>
